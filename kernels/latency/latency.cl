// One work-item follows a cycle of indices, so each load waits for the one before. It gives where
// it ended, and the sum of all that it visited, which a missed lap would change.
#define CHASE(next)                                             \
  if (get_local_id(0) == 0) {                                   \
    uint at = order[0];                                         \
    uint sum = 0;                                               \
    for (uint round = 0; round < rounds; ++round) {             \
      _Pragma("unroll") for (uint step = 0; step < 8; ++step) { \
        at = next[at];                                          \
        sum += at;                                              \
      }                                                         \
    }                                                           \
    out[0] = at;                                                \
    out[1] = sum;                                               \
  }

// First the whole group reads `swept` stops of the cycle, in its order. That is far quicker than a
// lap of the chase, and leaves the caches as one would.
kernel void chase(global const uint* next, global const uint* order, global uint* out, uint swept,
                  uint rounds) {
  local uint total;
  const uint own = get_local_id(0);
  const uint size = get_local_size(0);
  if (own == 0) total = 0;
  uint seen = 0;
  for (uint first = 0; first < swept; first += 8 * size) {
    _Pragma("unroll") for (uint row = 0; row < 8; ++row) {
      const uint stop = first + row * size + own;
      const uint value = next[order[min(stop, swept - 1)]];
      seen += stop < swept ? value : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, seen);
  barrier(CLK_LOCAL_MEM_FENCE);
  CHASE(next)
  if (own == 0) out[2] = total;
}

kernel void chase_local(global const uint* next, global const uint* order, global uint* out,
                        uint count, uint rounds) {
  local uint copy[256];
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) copy[i] = next[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  CHASE(copy)
}
