#define OUTPUTS_2(F) F(0) F(1)
#define OUTPUTS_4(F) OUTPUTS_2(F) F(2) F(3)
#define OUTPUTS_8(F) OUTPUTS_4(F) F(4) F(5) F(6) F(7)
#define EACH_OUTPUT(F) PASTE(OUTPUTS_, OUTPUTS)(F)

#define PARAMETER(n) , global uint* restrict out##n
#define STORE_VECTOR(n) STREAM(TARGET(uint, out##n)[slot], value);
#define STORE_ELEMENT(n) out##n[i] = in[i];

kernel void fan_out(uint count, global const uint* restrict in EACH_OUTPUT(PARAMETER)) {
  if (ALL_SLOTS_WHOLE(count)) {
    FOR_EACH_SLOT (slot) {
      const VECTOR(uint) value = SOURCE(uint, in)[slot];
      EACH_OUTPUT(STORE_VECTOR)
    }
  } else {
    FOR_EACH_TAIL_ELEMENT (i, count) {
      EACH_OUTPUT(STORE_ELEMENT);
    }
  }
}
