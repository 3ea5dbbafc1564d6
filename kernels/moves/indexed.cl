#define LOAD_LANE(at, unused) in[at]
#define STORE_LANE(at, value) (out[at] = value)

// Scattered reads, streamed writes.
kernel void gather(global const ELEMENT* restrict in, global const uint* restrict index,
                   global ELEMENT* restrict out, uint count) {
  if (ALL_SLOTS_WHOLE(count)) {
    FOR_EACH_SLOT (slot) {
      const VECTOR(uint) at = SOURCE(uint, index)[slot];
      STREAM(TARGET(ELEMENT, out)[slot], (VECTOR(ELEMENT))(LANES(LOAD_LANE, at, at)));
    }
  } else {
    FOR_EACH_TAIL_ELEMENT (i, count) {
      out[i] = in[index[i]];
    }
  }
}

// Streamed reads, scattered writes.
kernel void scatter(global const ELEMENT* restrict in, global const uint* restrict index,
                    global ELEMENT* restrict out, uint count) {
  if (ALL_SLOTS_WHOLE(count)) {
    FOR_EACH_SLOT (slot) {
      const VECTOR(uint) at = SOURCE(uint, index)[slot];
      const VECTOR(ELEMENT) values = SOURCE(ELEMENT, in)[slot];
      LANES(STORE_LANE, at, values);
    }
  } else {
    FOR_EACH_TAIL_ELEMENT (i, count) {
      out[index[i]] = in[i];
    }
  }
}
