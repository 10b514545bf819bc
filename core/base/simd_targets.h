// The instruction sets that Highway compiles for, and which of them this CPU runs. Include it before Highway.
#pragma once

// Each target costs compile time. On x86 they are AVX-512, AVX2 and plain C++; elsewhere, the compiler's
// baseline, which is NEON on Arm. Vectors of unknown size cannot be members, which rules out SVE and RVV.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#ifndef __x86_64__
#define HWY_COMPILE_ONLY_STATIC
#endif
#endif

#ifdef __x86_64__
namespace mersenne {

// Highway's own detection would link its library, which spends milliseconds timing a clock as it loads.
inline bool runs_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}

inline bool runs_avx512() {
  return runs_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}

}  // namespace mersenne
#endif
