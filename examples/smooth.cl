kernel void smooth(global const float* in, global float* out, uint count) {
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = get_global_id(0) + item * get_global_size(0);
    const float left = in[i == 0 ? 0 : i - 1];
    const float right = in[min(i + 1, count - 1)];
    out[i] = 0.25f * left + 0.5f * in[i] + 0.25f * right;
  }
}
