#define STORE_LANE_IN_SLICE(at, value) (at - first < length ? (void)(out[at] = value) : (void)0)

// One pass of a scatter: it writes one slice of the output, which may then stay in the cache.
kernel void scatter_slice(global const uint* restrict in, global const uint* restrict index,
                          global uint* restrict out, uint count, uint first, uint length) {
  if (ALL_SLOTS_WHOLE(count)) {
    FOR_EACH_SLOT (slot) {
      const VECTOR(uint) at = SOURCE(uint, index)[slot];
      const VECTOR(uint) values = SOURCE(uint, in)[slot];
      LANES(STORE_LANE_IN_SLICE, at, values);
    }
  } else {
    FOR_EACH_TAIL_ELEMENT (i, count) {
      STORE_LANE_IN_SLICE(index[i], in[i]);
    }
  }
}

kernel void invert(global const uint* restrict index, global uint* restrict inverse, uint count) {
  FOR_EACH_TAIL_ELEMENT (i, count) {
    inverse[index[i]] = i;
  }
}

kernel void scatter_add(global const uint* restrict in, global const uint* restrict index,
                        global uint* out, uint count) {
  const uint i = get_global_id(0);
  if (i < count) atomic_add(out + index[i], in[i]);
}
