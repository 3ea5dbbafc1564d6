// Adds the divergence of a 2-D vector field to `acc`. A missing neighbour counts as 0.
// Each work-item takes ROWS rows of one column, and keeps the cell above in a register.
kernel void divergence(global const float* gx, global const float* gy, global float* acc,
                       int width) {
  const int x = get_global_id(0);
  const int top = get_global_id(1) * ROWS;
  float above = top > 0 ? gy[(top - 1) * width + x] : 0.0f;
  for (int row = 0; row < ROWS; ++row) {
    const int i = (top + row) * width + x;
    const float down = gy[i];
    acc[i] += (gx[i] - (x > 0 ? gx[i - 1] : 0.0f)) + (down - above);
    above = down;
  }
}
