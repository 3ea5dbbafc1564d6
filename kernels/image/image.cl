// Each kernel is built twice: for images, and for buffers that hold the same pixels.
#ifdef IMAGES
constant sampler_t kExact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define PIXELS read_only image2d_t in, write_only image2d_t out, uint columns, uint rows
#define LOAD(x, y) read_imageui(in, kExact, (int2)((int)(x), (int)(y)))
#define STORE(x, y, pixel) write_imageui(out, (int2)((int)(x), (int)(y)), pixel)
#else
#define PIXELS global const uint4 *restrict in, global uint4 *restrict out, uint columns, uint rows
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
