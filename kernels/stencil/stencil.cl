// out = acc + (gx[x,y] - gx[x-1,y]) + (gy[x,y] - gy[x,y-1]); a missing neighbour counts as 0.
// `acc` and `out` may be the same buffer.
#define STENCIL_ARGUMENTS                                                                    \
  global const float *restrict gx, global const float *restrict gy, global const float *acc, \
      global float *out, uint columns, uint rows, uint pitch

kernel void branching(STENCIL_ARGUMENTS) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= columns || y >= rows) return;
  const uint i = y * pitch + x;
  float across = gx[i];
  float down = gy[i];
  if (x > 0) across -= gx[i - 1];
  if (y > 0) down -= gy[i - pitch];
  out[i] = acc[i] + across + down;
}

// At the border it reads the cell itself, and multiplies that by 0.
#define BRANCH_FREE_CELL(i, has_left, has_above)               \
  (acc[i] + (gx[i] - (float)(has_left) * gx[i - (has_left)]) + \
   (gy[i] - (float)(has_above) * gy[i - (has_above) * pitch]))

kernel void branch_free(STENCIL_ARGUMENTS) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= columns || y >= rows) return;
  const uint i = y * pitch + x;
  out[i] = BRANCH_FREE_CELL(i, min(x, 1u), min(y, 1u));
}

// The vector one place to the left of `v`.
#define SHIFT_1(left, v) (left)
#define SHIFT_2(left, v) (float2)(left, v.s0)
#define SHIFT_4(left, v) (float4)(left, v.s012)
#define SHIFT_8(left, v) (float8)(left, v.s012, v.s3456)
#define SHIFT_16(left, v) (float16)(left, v.s012, v.s3456, v.s789abcde)

// WIDTH columns of ITEMS rows. Each row of gy stays in registers for the row below.
kernel void vectorised(STENCIL_ARGUMENTS) {
  const uint x = get_global_id(0) * WIDTH;
  const uint top = get_global_id(1) * ITEMS;
  // The top rows go cell by cell: choosing between two wide vectors crashes Mesa's Midgard
  // compiler.
  if (top > 0 && x + WIDTH <= columns && top + ITEMS <= rows) {
    uint i = top * pitch + x;
    VECTOR(float) above = *SOURCE(float, gy + i - pitch);
#pragma unroll
    for (uint row = 0; row < ITEMS; ++row, i += pitch) {
      const VECTOR(float) across = *SOURCE(float, gx + i);
      const VECTOR(float) down = *SOURCE(float, gy + i);
      const float left = x > 0 ? gx[i - 1] : 0.0f;
      *TARGET(float, out + i) =
          *SOURCE(float, acc + i) + (across - PASTE(SHIFT_, WIDTH)(left, across)) + (down - above);
      above = down;
    }
    return;
  }
#pragma unroll 1
  for (uint y = top; y < min(top + ITEMS, rows); ++y) {
#pragma unroll 1
    for (uint column = x; column < min(x + WIDTH, columns); ++column) {
      const uint i = y * pitch + column;
      out[i] = BRANCH_FREE_CELL(i, min(column, 1u), min(y, 1u));
    }
  }
}

// Stages the group's cells, and a border of one, in local memory. Groups have at most 256 items.
kernel void tiled(STENCIL_ARGUMENTS) {
  local float tile_x[512];
  local float tile_y[512];
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  const uint i = y * pitch + x;
  const uint width = get_local_size(0);
  const uint at_x = get_local_id(1) * (width + 1) + get_local_id(0) + 1;
  const uint at_y = (get_local_id(1) + 1) * width + get_local_id(0);
  const bool inside = x < columns && y < rows;
  if (inside) {
    tile_x[at_x] = gx[i];
    tile_y[at_y] = gy[i];
    if (get_local_id(0) == 0) tile_x[at_x - 1] = x > 0 ? gx[i - 1] : 0.0f;
    if (get_local_id(1) == 0) tile_y[at_y - width] = y > 0 ? gy[i - pitch] : 0.0f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (inside) {
    out[i] = acc[i] + (tile_x[at_x] - tile_x[at_x - 1]) + (tile_y[at_y] - tile_y[at_y - width]);
  }
}
