// Reads one array again and again. It is cut into tiles of 4 KiB, and a team of
// work-items reads a tile at each step. Every team passes through all the tiles, by a route of its
// own, so each core's cache sees the whole footprint.
#ifdef IMAGE
#define DATA read_only image2d_t
#define READ(at) read_imageui(data, kNearest, corner + (int2)((at) >> 4 & 4080, (at) >> 16 << 4))
constant sampler_t kNearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#else
#define DATA SPACE const VECTOR(uint)*
#define READ(at) data[at]
#endif

kernel void reread(DATA data, global const uint2* routes, global VECTOR(uint) * out, uint count,
                   uint words, uint rounds) {
  const uint own = get_global_id(0);
  const int2 corner = (int2)(own & 15, own >> 4 & 15);
  const uint vectors = words / WIDTH;
  const uint2 route = routes[min(own * WIDTH, count - 1) / 1024] / WIDTH;
  uint at = route.x + own % (1024 / WIDTH);
  VECTOR(uint) sum = ZERO(count);
  for (uint round = 0; round < rounds; ++round) {
    // Eight loads in a row would not fit a Midgard's registers.
    for (uint part = ZERO(count); part < 2; ++part)
      _Pragma("unroll") for (uint step = 0; step < 4; ++step) {
        sum += READ(at);
        at += route.y;
        at = min(at, at - vectors);
      }
    // A processor would otherwise run each work-item to its end, and touch a sliver of each tile.
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (own < count / WIDTH) out[own] = sum;
}
