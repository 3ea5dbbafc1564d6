kernel void copy(global const ELEMENT* restrict in, global ELEMENT* restrict out, uint count) {
  if (ALL_SLOTS_WHOLE(count)) {
    FOR_EACH_SLOT (slot) {
      STREAM(TARGET(ELEMENT, out)[slot], SOURCE(ELEMENT, in)[slot]);
    }
  } else {
    FOR_EACH_TAIL_ELEMENT (i, count) {
      out[i] = in[i];
    }
  }
}
