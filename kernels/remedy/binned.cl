// A scatter that first sorts its (index, value) pairs into bins by the index's high bits, so that
// memory is only ever written in runs. The index must be a permutation: bin b then gets exactly the
// pairs from b << shift on, and nothing need count them first. Any other index gives a wrong
// output, but no stray access.
//
// A launch has a fixed number of groups, which take the tiles in turn. Some drivers allocate local
// memory for all the groups of a launch at once.

#define FOR_EACH_TILE(tile, length, count, groups)                                                 \
  for (uint tile = (uint)get_global_id(0) / (uint)get_local_size(0); tile <= (count - 1) / length; \
       tile += groups)

#define FOR_EACH_IN_GROUP(i, count) \
  for (uint i = get_local_id(0); i < count; i += (uint)get_local_size(0))

// The work-item's own places in a tile, which lie a group apart.
#define FOR_EACH_PLACE(item, place)                                            \
  _Pragma("unroll") for (uint item = 0, place = get_local_id(0); item < ITEMS; \
                         ++item, place += (uint)get_local_size(0))

kernel void empty_bins(global uint* filled, uint count) {
  const uint i = get_global_id(0);
  if (i < count) filled[i] = 0;
}

#define BIN_OF(pair) ((pair).x >> shift & (bins - 1))

// Sorts each tile in local memory, and adds its runs to their bins. A tile lies within one bin of
// the level before, which holds `bins` of this level's.
void bin_tiles(bool from_pairs, global const uint* in, global const uint* index,
               global const uint2* coarse, global uint2* binned, global uint* filled, uint count,
               uint shift, uint bins, uint tile_length, uint groups, local uint2* sorted,
               local uint* tables) {
  local uint* const next = tables;  // A bin's count, and then its next place in `sorted`.
  local uint* const to_target = tables + bins;
  local uint* const taken = tables + 2 * bins;
  FOR_EACH_TILE (tile, tile_length, count, groups) {
    const uint first = tile * tile_length;
    const uint length = min(tile_length, count - first);
    uint2 own[ITEMS];
    FOR_EACH_PLACE (item, place) {
      const uint i = first + min(place, length - 1);
      own[item] = from_pairs ? coarse[i] : (uint2)(index[i], in[i]);
    }
    FOR_EACH_IN_GROUP (bin, bins) {
      next[bin] = 0;
    }
    if (get_local_id(0) == 0) *taken = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_PLACE (item, place) {
      if (place < length) atomic_inc(next + BIN_OF(own[item]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // The bins may lie in `sorted` in any order, so an atomic takes the place of a scan.
    FOR_EACH_IN_GROUP (bin, bins) {
      const uint among_all = (first >> shift & ~(bins - 1)) + bin;
      const uint pairs = next[bin];
      const uint ahead = atomic_add(filled + among_all, pairs);
      const uint start = atomic_add(taken, pairs);
      next[bin] = start;
      to_target[bin] = (among_all << shift) + ahead - start;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_PLACE (item, place) {
      if (place < length) sorted[atomic_inc(next + BIN_OF(own[item]))] = own[item];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_PLACE (item, place) {
      const uint2 pair = sorted[min(place, length - 1)];
      const uint target = to_target[BIN_OF(pair)] + place;
      if (place < length && target < count) binned[target] = pair;
    }
  }
}

kernel void bin_elements(global const uint* restrict in, global const uint* restrict index,
                         global uint2* restrict binned, global uint* filled, uint count, uint shift,
                         uint bins, uint tile_length, uint groups, local uint2* sorted,
                         local uint* tables) {
  bin_tiles(false, in, index, 0, binned, filled, count, shift, bins, tile_length, groups, sorted,
            tables);
}

kernel void bin_pairs(global const uint2* restrict coarse, global uint2* restrict binned,
                      global uint* filled, uint count, uint shift, uint bins, uint tile_length,
                      uint groups, local uint2* sorted, local uint* tables) {
  bin_tiles(true, 0, 0, coarse, binned, filled, count, shift, bins, tile_length, groups, sorted,
            tables);
}

// Work-items that run at about the same time write one bin's slice, which stays in the cache.
kernel void scatter_pairs(global const uint2* restrict binned, global uint* restrict out,
                          uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint2 pair = binned[i];
  if (pair.x < count) out[pair.x] = pair.y;
}

// Each bin is small enough to be put in order in local memory.
kernel void place_bins(global const uint2* restrict binned, global uint* restrict out, uint count,
                       uint bin_length, uint groups, local uint* placed) {
  FOR_EACH_TILE (bin, bin_length, count, groups) {
    const uint first = bin * bin_length;
    const uint length = min(bin_length, count - first);
    for (uint done = 0; done < length; done += ITEMS * (uint)get_local_size(0)) {
      uint2 own[ITEMS];
      FOR_EACH_PLACE (item, place) {
        own[item] = binned[first + min(done + place, length - 1)];
      }
      FOR_EACH_PLACE (item, place) {
        if (done + place < length) placed[own[item].x & (bin_length - 1)] = own[item].y;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (i, length) {
      out[first + i] = placed[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
