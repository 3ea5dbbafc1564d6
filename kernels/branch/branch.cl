// Every arm is a loop of the same cost, with constants of its own and a length known only at run
// time. No optimiser can merge such arms, or fold one away.
#define STEP(x, arm) ((x ^ (x >> 13)) * (0x2c1b3c6du + 0x01000194u * (arm)) + (arm) + 1u)

// The chain starts from a few bits only, so that the host can work out every possible result.
#define START(value) ((value) & 0xffu)

#define ARM(arm)                                                \
  case arm:                                                     \
    for (uint step = 0; step < steps; ++step) x = STEP(x, arm); \
    break;
#define ARMS_2(first) ARM(first) ARM(first + 1)
#define ARMS_4(first) ARMS_2(first) ARMS_2(first + 2)
#define ARMS_8(first) ARMS_4(first) ARMS_4(first + 4)
#define ARMS_16(first) ARMS_8(first) ARMS_8(first + 8)
#define ARMS_32(first) ARMS_16(first) ARMS_16(first + 16)

#ifndef WAYS
#define WAYS 2
#endif

kernel void two_way(global const uint* in, global const uint* choice, global uint* out, uint count,
                    uint steps) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  uint x = START(in[i]);
  if (choice[i] == 0) {
    for (uint step = 0; step < steps; ++step) x = STEP(x, 0);
  } else {
    for (uint step = 0; step < steps; ++step) x = STEP(x, 1);
  }
  out[i] = in[i] + x;
}

// Computes both arms, and keeps one.
kernel void branch_free(global const uint* in, global const uint* choice, global uint* out,
                        uint count, uint steps) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  uint x = START(in[i]);
  uint y = x;
  for (uint step = 0; step < steps; ++step) {
    x = STEP(x, 0);
    y = STEP(y, 1);
  }
  out[i] = in[i] + select(x, y, choice[i]);
}

kernel void many_way(global const uint* in, global const uint* choice, global uint* out, uint count,
                     uint steps) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  uint x = START(in[i]);
  switch (choice[i]) { PASTE(ARMS_, WAYS)(0) }
  out[i] = in[i] + x;
}

// The choice is the loop's length, in eighths of `steps`.
kernel void loop_length(global const uint* in, global const uint* choice, global uint* out,
                        uint count, uint steps) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  uint x = START(in[i]);
  const uint length = steps / 8 * choice[i];
  for (uint step = 0; step < length; ++step) x = STEP(x, 0);
  out[i] = in[i] + x;
}
