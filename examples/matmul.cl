// c = a * b, for square row-major matrices of side n. A group of LX x LY work-items makes a tile,
// and each work-item COLUMNS x ROWS elements of it. DEPTH steps of the sum are taken at a time, by
// way of local memory for a if STAGE_A is set, and for b if STAGE_B is.
#define TILE_COLUMNS (LX * COLUMNS)
#define TILE_ROWS (LY * ROWS)

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[STAGE_A ? TILE_ROWS * DEPTH : 1];
  local float tile_b[STAGE_B ? DEPTH * TILE_COLUMNS : 1];
  const int lx = get_local_id(0);
  const int ly = get_local_id(1);
  const int left = get_group_id(0) * TILE_COLUMNS;
  const int top = get_group_id(1) * TILE_ROWS;
  float sums[ROWS * COLUMNS];
  for (int i = 0; i < ROWS * COLUMNS; ++i) sums[i] = 0.0f;

  for (int start = 0; start < n; start += DEPTH) {
#if STAGE_A || STAGE_B
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = ly * LX + lx; STAGE_A && i < TILE_ROWS * DEPTH; i += LX * LY)
      tile_a[i] = a[(top + i / DEPTH) * n + start + i % DEPTH];
    for (int i = ly * LX + lx; STAGE_B && i < DEPTH * TILE_COLUMNS; i += LX * LY)
      tile_b[i] = b[(start + i / TILE_COLUMNS) * n + left + i % TILE_COLUMNS];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (int k = 0; k < DEPTH; ++k) {
      for (int row = 0; row < ROWS; ++row) {
        const int y = ly + row * LY;
        const float from_a = STAGE_A ? tile_a[y * DEPTH + k] : a[(top + y) * n + start + k];
        for (int column = 0; column < COLUMNS; ++column) {
          const int x = lx + column * LX;
          const float from_b =
              STAGE_B ? tile_b[k * TILE_COLUMNS + x] : b[(start + k) * n + left + x];
          sums[row * COLUMNS + column] += from_a * from_b;
        }
      }
    }
  }
  for (int i = 0; i < ROWS * COLUMNS; ++i)
    c[(top + ly + i / COLUMNS * LY) * n + left + lx + i % COLUMNS * LX] = sums[i];
}
