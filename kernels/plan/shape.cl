// Precedes every kernel file. It lets one kernel take any shape: vectors of WIDTH elements, ITEMS
// of them to a work-item. A work-item's vectors, its slots, lie a group apart, so that neighbouring
// work-items always touch neighbouring memory.
//
// Kernels find their place from the global and local ids alone, never from the group id: a long
// launch may be cut into slices with a global offset.

#ifndef ELEMENT
#define ELEMENT uint
#endif

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) PASTE(type, WIDTH)
#endif

// Zero, for any count of elements. Mesa 25's Midgard compiler corrupts its heap if a loop carries a
// vector of more than four that starts as a constant.
#define ZERO(count) (((count) - 1) >> 31)

// A buffer, seen as vectors.
#define SOURCE(type, buffer) ((global const VECTOR(type)*)(buffer))
#define TARGET(type, buffer) ((global VECTOR(type)*)(buffer))

// For a whole vector that will not be read again. A quirk may let it bypass the cache.
#ifdef STREAMING_STORES
#define STREAM(target, value) __builtin_nontemporal_store(value, &(target))
#else
#define STREAM(target, value) ((target) = (value))
#endif

// F(a.s0, b.s0), F(a.s1, b.s1) ...
#define LANES(F, a, b) PASTE(LANES_, WIDTH)(F, a, b)
#define LANES_1(F, a, b) F(a, b)
#define LANES_2(F, a, b) F(a.s0, b.s0), F(a.s1, b.s1)
#define LANES_4(F, a, b) LANES_2(F, a, b), F(a.s2, b.s2), F(a.s3, b.s3)
#define LANES_8(F, a, b) LANES_4(F, a.lo, b.lo), LANES_4(F, a.hi, b.hi)
#define LANES_16(F, a, b) LANES_8(F, a.lo, b.lo), LANES_8(F, a.hi, b.hi)

#define SLOT(item)                                                                    \
  (((uint)get_global_id(0) - (uint)get_local_id(0)) * ITEMS + (uint)get_local_id(0) + \
   (item) * (uint)get_local_size(0))

// True for all but the last few work-items, which go element by element instead. One test up front
// lets the compiler issue a work-item's loads together.
#define ALL_SLOTS_WHOLE(count) (SLOT(ITEMS - 1) < (count) / WIDTH)

#define FOR_EACH_SLOT(slot) \
  _Pragma("unroll") for (uint item = 0, slot = SLOT(0); item < ITEMS; ++item, slot = SLOT(item))

#define FOR_EACH_TAIL_ELEMENT(i, count)                                  \
  _Pragma("unroll 1") for (uint item = 0; item < ITEMS; ++item) _Pragma( \
      "unroll 1") for (uint i = SLOT(item) * WIDTH; i < min((SLOT(item) + 1) * WIDTH, count); ++i)
