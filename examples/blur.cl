// A 3 x 3 blur of an image. Each work-item makes PIXELS pixels of one row, so it reads each column
// once.
float4 column_sum(read_only image2d_t in, sampler_t edge, int x, int y) {
  return read_imagef(in, edge, (int2)(x, y - 1)) + read_imagef(in, edge, (int2)(x, y)) +
         read_imagef(in, edge, (int2)(x, y + 1));
}

kernel void blur(read_only image2d_t in, write_only image2d_t out, sampler_t edge) {
  const int left = get_global_id(0) * PIXELS;
  const int y = get_global_id(1);
  float4 before = column_sum(in, edge, left - 1, y);
  float4 here = column_sum(in, edge, left, y);
  for (int x = left; x < left + PIXELS; ++x) {
    const float4 after = column_sum(in, edge, x + 1, y);
    write_imagef(out, (int2)(x, y), (before + here + after) / 9.0f);
    before = here;
    here = after;
  }
}

kernel void plain_blur(read_only image2d_t in, write_only image2d_t out, sampler_t edge) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) sum += read_imagef(in, edge, at + (int2)(dx, dy));
  }
  write_imagef(out, at, sum / 9.0f);
}
