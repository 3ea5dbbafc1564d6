// Spatter's kernels. Row i, column j reaches element offsets[j] + delta * i.
//
// A work-item keeps one column, and takes `span` rows that lie `lanes` apart; neighbouring
// work-items take neighbouring columns, then neighbouring rows. The deltas are known only at run
// time, so no load or store can be hoisted out of the loop, even where a delta is 0.
#define LAYOUT uint work_items, uint length, uint lanes, uint span, uint rows

#define FIND_PLACE                                                             \
  const uint id = get_global_id(0);                                            \
  if (id >= work_items) return;                                                \
  const uint column = id % length;                                             \
  const uint first = id / length / lanes * lanes * span + id / length % lanes; \
  const uint turns = first < rows ? min(span, (rows - first + lanes - 1) / lanes) : 0

// Half the bytes to store, and still changed by a change in either half.
#define FOLD(sum) (uint)((sum) + ((sum) >> 32))

// Spatter overwrites nearly all that it gathers. A sum keeps every load alive, and checkable.
kernel void gather_rows(LAYOUT, global const ulong* restrict in, global uint* restrict sums,
                        global const uint* restrict offsets, uint delta) {
  FIND_PLACE;
  uint at = offsets[column] + delta * first;
  ulong sum = 0;
#pragma unroll 8
  for (uint turn = 0; turn < turns; ++turn, at += delta * lanes) sum += in[at];
  sums[id] = FOLD(sum);
}

#define POOL 16
#define LARGEST_GROUP 1024

// For a sparse pattern, whose work-items make one load each. A store for every load would cost a
// tenth of the rate, so POOL neighbours share a word. Each term has its own odd weight, so that a
// load in the wrong place still shows.
kernel void gather_pooled(uint work_items, uint length, global const ulong* restrict in,
                          global uint* restrict sums, global const uint* restrict offsets,
                          uint delta) {
  local uint terms[LARGEST_GROUP];
  const uint id = get_global_id(0);
  const uint lane = get_local_id(0);
  const ulong value = id < work_items ? in[offsets[id % length] + delta * (id / length)] : 0;
  terms[lane] = FOLD(value) * (2 * (id % POOL) + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint pool = (id - lane) / POOL + lane;
  if (lane >= get_local_size(0) / POOL || pool * POOL >= work_items) return;
  uint sum = 0;
  // Each lane starts at another place, which keeps them in different banks.
  for (uint i = 0; i < POOL; ++i) sum += terms[lane * POOL + (lane + i) % POOL];
  sums[pool] = sum;
}

// The source repeats every `wrap` rows. Each stored value names its row, so the host can tell who
// wrote it. With COUNT_ROWS, the stores are tallied instead of made.
kernel void scatter_rows(LAYOUT, global const ulong* restrict in, global ulong* restrict out,
                         global const uint* restrict from_offsets, uint from_delta, uint wrap,
                         global const uint* restrict to_offsets, uint to_delta) {
  FIND_PLACE;
  const uint from = from_offsets[column];
  const uint to = to_offsets[column];
  const uint advance = lanes % wrap;
  uint source_row = first % wrap;
  ulong tally = 0;
#pragma unroll 4
  for (uint turn = 0, row = first; turn < turns; ++turn, row += lanes) {
    const ulong value = in[from + from_delta * source_row] ^ row;
#ifdef COUNT_ROWS
    tally += value + (to + to_delta * row);
#else
    out[to + to_delta * row] = value;
#endif
    source_row += advance;
    if (source_row >= wrap) source_row -= wrap;
  }
#ifdef COUNT_ROWS
  ((global uint*)out)[id] = FOLD(tally);
#endif
}
