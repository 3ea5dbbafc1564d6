#if defined(READ_TABLE)

// Each lane reads eight words at each round, and then moves on by a stride that the compiler cannot
// know. Neighbouring work-items start `spacing` vectors apart, which decides the banks that they
// use.
kernel void read_table(global const uint* table, global uint* out, uint count, uint spacing,
                       uint stride, uint rounds) {
#ifdef IN_PLACE
  global const VECTOR(uint)* tile = SOURCE(uint, table);
#else
  local VECTOR(uint) tile[2048 / WIDTH];
  for (uint i = get_local_id(0); i < 2048 / WIDTH; i += get_local_size(0))
    tile[i] = SOURCE(uint, table)[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  const uint own = get_global_id(0);
  uint at = own * spacing;
  VECTOR(uint) sum = ZERO(count);
  for (uint round = 0; round < rounds; ++round) {
    at %= 1024 / WIDTH;
    _Pragma("unroll") for (uint step = 0; step < 8; ++step) sum += tile[at + step * (128 / WIDTH)];
    at += stride / WIDTH;
  }
  if (own < count / WIDTH) TARGET(uint, out)[own] = sum;
}

#elif defined(PARTNER)

// At each step a work-item stores its value, and mixes in its partner's. The two halves of the tile
// take turns, so that one barrier a step is enough. A work-item that is its own partner needs none.
kernel void exchange(global const uint* seeds, global uint* out, uint steps) {
  local volatile uint tile[512];
  const uint own = get_local_id(0);
  uint x = seeds[get_global_id(0)];
  for (uint step = 0; step < steps; ++step) {
    const uint side = step % 2 * 256;
    tile[side + own] = x;
#if PARTNER > 0
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    x = 2 * x + tile[side + (own ^ PARTNER)] + step;
  }
  out[get_global_id(0)] = x;
}

#else

// A histogram of 256 bins, to which each work-item adds `steps` times.
#define COUNT_INTO(bins)                     \
  const uint seed = seeds[get_global_id(0)]; \
  for (uint step = 0; step < steps; ++step) atomic_add(&bins[(seed + 37 * step) % 256], seed + step)

kernel void count_globally(global const uint* seeds, global uint* bins, uint steps) {
  COUNT_INTO(bins);
}

kernel void count_locally(global const uint* seeds, global uint* bins, uint steps) {
  local uint own_bins[256];
  for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) own_bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  COUNT_INTO(own_bins);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(&bins[i], own_bins[i]);
}

#endif
