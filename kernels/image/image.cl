// Each kernel is built twice: for images, and for buffers that hold the same pixels. Those are
// uint4, unless RGBA8 or HALF4 is defined.
#if defined(RGBA8)
#define PIXEL uchar4
#define UNPACK(x, y) convert_float4(LOAD(x, y))
#define PACK(x, y, colour) STORE(x, y, convert_uchar4_sat(colour + 0.5f))
#elif defined(HALF4)
#define PIXEL ushort4
#define UNPACK(x, y) vload_half4((y) * columns + (x), (global const half*)in)
#define PACK(x, y, colour) vstore_half4(colour, (y) * columns + (x), (global half*)out)
#else
#define PIXEL uint4
#endif

#ifdef IMAGES
constant sampler_t kExact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define PIXELS read_only image2d_t in, write_only image2d_t out, uint columns, uint rows
#ifdef PACK
#define LOAD(x, y) read_imagef(in, kExact, (int2)((int)(x), (int)(y)))
#define STORE(x, y, pixel) write_imagef(out, (int2)((int)(x), (int)(y)), pixel)
#else
#define LOAD(x, y) read_imageui(in, kExact, (int2)((int)(x), (int)(y)))
#define STORE(x, y, pixel) write_imageui(out, (int2)((int)(x), (int)(y)), pixel)
#endif
#else
#define PIXELS global const PIXEL *restrict in, global PIXEL *restrict out, uint columns, uint rows
#define LOAD(x, y) in[(y) * columns + (x)]
#define STORE(x, y, pixel) out[(y) * columns + (x)] = pixel
#endif

kernel void copy_pixels(PIXELS) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x < columns && y < rows) STORE(x, y, LOAD(x, y));
}

// An index holds the row in its high half and the column in its low half.
kernel void gather_pixels(PIXELS, global const uint* restrict index) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= columns || y >= rows) return;
  const uint at = index[y * columns + x];
  STORE(x, y, LOAD(at & 0xffff, at >> 16));
}

// Every row takes the even row at or above it. One driver's optimiser got this very if/else wrong.
kernel void even_odd(PIXELS) {
  const uint x = get_global_id(0);
  const size_t y = get_global_id(1);
  if (x >= columns || y >= rows) return;
  size_t row;
  if (y % 2 == 0) {
    row = y;
  } else {
    row = y - 1;
  }
#ifdef PRINT_ROWS
  // Without the casts, a 64-bit size_t shifts the values that follow it.
  if (x == 0) printf("row %d reads %d\n", (int)y, (int)row);
#endif
  STORE(x, y, LOAD(x, row));
}

#ifdef PACK
#ifdef IMAGES
constant sampler_t kBilinear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
#endif

// Reads a quarter of a pixel to the right and half a pixel down. A pixel's centre is at 0.5.
kernel void filter_pixels(PIXELS) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= columns || y >= rows) return;
#ifdef IMAGES
  STORE(x, y, read_imagef(in, kBilinear, (float2)((float)x + 0.75f, (float)y + 1.0f)));
#else
  const uint right = min(x + 1, columns - 1);
  const uint below = min(y + 1, rows - 1);
  // A running sum fits a Midgard's registers.
  float4 colour = 0.375f * UNPACK(x, y);
  colour += 0.125f * UNPACK(right, y);
  colour += 0.375f * UNPACK(x, below);
  colour += 0.125f * UNPACK(right, below);
  PACK(x, y, colour);
#endif
}
#endif
