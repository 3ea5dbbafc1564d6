// Chains of arithmetic. Each lane starts from a table of seeds and is stored, and its last value
// depends on every step. A work-item has ITEMS chains of vectors, which do not wait for each other.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_arm_integer_dot_product_int8
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#endif

#define SEEDS (976 / WIDTH)
#define LANE VECTOR(ELEMENT)

// The operations in one turn of the loop. A GPU issues a float's in every cycle, so it takes many
// to hide the loop's own instructions. Elsewhere so many would only slow the compiler.
#if defined(REAL_CHAIN)
#define OPERATIONS 1024
#elif !defined(OPERATIONS)
#define OPERATIONS 256
#endif
#define BLOCK (OPERATIONS > 64 * WIDTH * ITEMS ? 64 : OPERATIONS / (WIDTH * ITEMS))

#define REPEAT(times) _Pragma("unroll") for (uint turn = 0; turn < (times); ++turn)
#define EACH_CHAIN _Pragma("unroll") for (uint item = 0; item < ITEMS; ++item)
#define EACH_BLOCK(length) _Pragma("unroll 1") for (uint step = 0; step < (length); step += BLOCK)
#define EACH_ROUND _Pragma("unroll 1") for (uint round = 0; round < rounds; ++round)

#define LOAD(x, first) EACH_CHAIN x[item] = SOURCE(ELEMENT, seeds)[(first) + SLOT(item) % SEEDS]
#define STORE(x, first) \
  EACH_CHAIN if (SLOT(item) < count / WIDTH) TARGET(ELEMENT, out)[(first) + SLOT(item)] = x[item]

#if defined(REAL_CHAIN)

// `one` is 1, which the compiler cannot know. The values are whole, so nothing rounds, and a fused
// multiply-add agrees with one that is not.
kernel void real_chain(global const ELEMENT* seeds, global ELEMENT* out, uint count, uint rounds,
                       uint length, int one) {
  const LANE factor = (LANE)((ELEMENT)one);
  LANE x[ITEMS];
  LOAD(x, 0);
  EACH_ROUND {
    EACH_BLOCK(length) REPEAT(BLOCK) EACH_CHAIN x[item] = x[item] * factor + (ELEMENT)1;
#ifdef MODULUS
    EACH_CHAIN x[item] = x[item] < (ELEMENT)MODULUS ? x[item] : x[item] - (ELEMENT)MODULUS;
#endif
  }
  STORE(x, 0);
}

#elif defined(STEP)

#if WIDTH == 1
// C would multiply two narrow scalars as signed numbers, and overflow.
#define SQUARE(a, sum) (ELEMENT)((uint)(a) * (a) + (sum))
#else
#define SQUARE(a, sum) ((a) * (a) + (sum))
#endif
#define PLAIN_DOT(a, sum)                                            \
  (((a) & 255) * ((a) & 255) + ((a) >> 8 & 255) * ((a) >> 8 & 255) + \
   ((a) >> 16 & 255) * ((a) >> 16 & 255) + ((a) >> 24) * ((a) >> 24) + (sum))
// Clang's own header declares it only from OpenCL C 2.0 on. No -cl-std suits every device that may
// have the extension, so it is declared here.
#if defined(__clang__) && !defined(cl_khr_integer_dot_product)
uint __attribute__((overloadable, const)) dot_4x8packed_uu_uint(uint a, uint b);
#endif
#define KHRONOS_DOT(a, sum) (dot_4x8packed_uu_uint(a, a) + (sum))
#ifdef cl_arm_integer_dot_product_accumulate_int8
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_accumulate_int8 : enable
#define ARM_DOT(a, sum) arm_dot_acc(as_uchar4(a), as_uchar4(a), sum)
#else
#define ARM_DOT(a, sum) (arm_dot(as_uchar4(a), as_uchar4(a)) + (sum))
#endif

// Each of two values gains the other's square in turn. Every step can be undone, so the chain never
// settles, and none can be merged. A narrow type would soon cycle, but for each round's own number.
kernel void integer_chain(global const ELEMENT* seeds, global ELEMENT* out, uint count, uint rounds,
                          uint length) {
  LANE x[ITEMS];
  LANE y[ITEMS];
  LOAD(x, 0);
  LOAD(y, SEEDS);
  EACH_ROUND {
    EACH_BLOCK(length) REPEAT(BLOCK / 2) {
      EACH_CHAIN x[item] = STEP(y[item], x[item]);
      EACH_CHAIN y[item] = STEP(x[item], y[item]);
    }
    EACH_CHAIN x[item] += (ELEMENT)((round + 1) * 0x9e3779b9u >> 24);
  }
  STORE(x, 0);
  STORE(y, count / WIDTH);
}

#else

#define DIVIDE(x) (numerator / (x))
#define NATIVE_DIVIDE(x) native_divide((VECTOR(float))(numerator), x)

// Adds up the results' bits, as integers. A result that is a few units in the last place off moves
// the sum by as many, and one that is missing moves it by a thousand million.
kernel void function_chain(global const uint* seeds, global uint* out, uint count, uint steps,
                           uint stride, float numerator) {
  LANE x[ITEMS];
  LANE sum[ITEMS];
  LOAD(x, 0);
  EACH_CHAIN sum[item] = ZERO(count);
  _Pragma("unroll 2") for (uint step = 0; step < steps; ++step) EACH_CHAIN {
    sum[item] += PASTE(as_, LANE)(FUNCTION(PASTE(as_, VECTOR(float))(x[item])));
    x[item] += stride;
  }
  STORE(sum, 0);
}

#endif
