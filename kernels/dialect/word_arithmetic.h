// Word operations that NVIDIA's compilers, for CUDA and OpenCL alike, spell in more instructions than they
// need when given plain C. In the hottest loop every issue slot counts.
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)

FUNCTION u32 mad_u32(u32 a, u32 b, u32 addend) {
  u32 sum;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(addend));
  return sum;
}

// Spelled as two halves, these two become one instruction. The assembler splits mad.wide into three.
FUNCTION u64 mad_wide_u32(u32 a, u32 b, u64 addend) {
  u64 sum;
  asm("{ .reg .u32 l, h; mov.b64 {l, h}, %3; mad.lo.cc.u32 l, %1, %2, l; madc.hi.u32 h, %1, %2, h;"
      "  mov.b64 %0, {l, h}; }"
      : "=l"(sum)
      : "r"(a), "r"(b), "l"(addend));
  return sum;
}

FUNCTION i64 mad_wide_i32(i32 a, i32 b, i64 addend) {
  i64 sum;
  asm("{ .reg .u32 l, h; mov.b64 {l, h}, %3; mad.lo.cc.s32 l, %1, %2, l; madc.hi.s32 h, %1, %2, h;"
      "  mov.b64 %0, {l, h}; }"
      : "=l"(sum)
      : "r"(a), "r"(b), "l"(addend));
  return sum;
}

FUNCTION u32 increment_if_at_most(u32 value, u32 a, u32 b) {
  u32 sum;
  asm("{ .reg .u32 t; sub.cc.u32 t, %3, %2; subc.u32 %0, %1, -1; }" : "=r"(sum) : "r"(value), "r"(a), "r"(b));
  return sum;
}

FUNCTION u32 shift_left_clamped(u32 x, u32 bits) {
  u32 shifted;
  asm("shl.b32 %0, %1, %2;" : "=r"(shifted) : "r"(x), "r"(bits));
  return shifted;
}

#else

FUNCTION u32 mad_u32(u32 a, u32 b, u32 addend) { return a * b + addend; }
FUNCTION u64 mad_wide_u32(u32 a, u32 b, u64 addend) { return (u64)a * b + addend; }
FUNCTION i64 mad_wide_i32(i32 a, i32 b, i64 addend) { return (i64)a * b + addend; }
FUNCTION u32 increment_if_at_most(u32 value, u32 a, u32 b) { return value + (a <= b); }
FUNCTION u32 shift_left_clamped(u32 x, u32 bits) { return bits < 32 ? x << bits : 0; }

#endif
