// Kernels that do next to nothing, yet leave something to check.

kernel void mark(global uint* out, uint at, uint value) { out[at] = value; }

// A driver may put a transfer off until a kernel needs the data.
kernel void touch(global const uint* in, global uint* out, uint at) { out[0] = in[at]; }

kernel void spin(global uint* out, uint count, uint steps) {
  const uint i = get_global_id(0);
  uint x = i;
  for (uint step = 0; step < steps; ++step) x = x * 1664525u + 1013904223u;
  if (i < count) out[i] = x;
}

kernel void own_position(global uint* out, uint columns) {
  const uint at = get_global_id(1) * columns + get_global_id(0);
  out[at] = at + get_global_offset(0) * 0x10000u + get_global_offset(1) * 0x1000000u;
}
