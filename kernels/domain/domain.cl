// Work-items lie on a fixed lattice of WIDTH x ITEMS cells, so vectors stay aligned wherever the
// domain starts. The global offset skips those that lie before it.
kernel void copy_area(global const uint* restrict in, global uint* restrict out, uint pitch,
                      uint left, uint top, uint right, uint bottom) {
  const uint x = get_global_id(0) * WIDTH;
  const uint y = get_global_id(1) * ITEMS;
  if (x >= left && x + WIDTH <= right && y >= top && y + ITEMS <= bottom) {
#pragma unroll
    for (uint row = 0; row < ITEMS; ++row) {
      const uint i = (y + row) * pitch + x;
      *TARGET(uint, out + i) = *SOURCE(uint, in + i);
    }
    return;
  }
#pragma unroll 1
  for (uint row = max(y, top); row < min(y + ITEMS, bottom); ++row) {
#pragma unroll 1
    for (uint column = max(x, left); column < min(x + WIDTH, right); ++column) {
      out[row * pitch + column] = in[row * pitch + column];
    }
  }
}

// A boundary condition: each cell takes the value to its right.
kernel void from_neighbour(global const uint* restrict in, global uint* restrict out, uint pitch,
                           uint left, uint top, uint right, uint bottom) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x < right && y < bottom) out[y * pitch + x] = in[y * pitch + x + 1];
}
