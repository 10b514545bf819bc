#include "core/search/cpu/instruction_set.h"

// Everything that is not for one instruction set is included here, ahead of any target attribute.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/simd_targets.h"
#include "core/base/uint256.h"
#include "core/search/cpu/sieve_state.h"
#include "kernels/search/ladder.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/cpu/instruction_set.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
// These have no include guards: each pass of this file reads them once, in this order.
#include "core/search/cpu/simd/lanes.h"
//
#include "core/search/cpu/simd/powering.h"
//
#include "core/search/cpu/simd/fp64.h"
#include "core/search/cpu/simd/montgomery.h"
#include "core/search/cpu/simd/sieve.h"
HWY_AFTER_NAMESPACE();

namespace mersenne::cpu::HWY_NAMESPACE {

template <class Arithmetic>
PoweringKernel kernel_of() {
  // The costs are for four vector pipes. Most cores have two for AVX-512.
  constexpr double kPipeFactor = HWY_TARGET == HWY_AVX3 ? 2 : 1;
  return {Arithmetic::kSpec, Arithmetic::kCyclesPerVector * kPipeFactor / kLanes, &power<Arithmetic>};
}

InstructionSet describe(std::string_view name) {
  std::vector<PoweringKernel> kernels;
#if HWY_NATIVE_FMA  // without it, MulAdd rounds twice and nothing in fp64.h is exact
  kernels = {kernel_of<OneDouble>(), kernel_of<TwoDoubles<true>>(), kernel_of<TwoDoubles<false>>()};
#endif
  kernels.insert(kernels.end(), {kernel_of<MontgomeryLimbs<2>>(), kernel_of<MontgomeryLimbs<3>>(),
                                 kernel_of<MontgomeryLimbs<4>>()});
#if HWY_TARGET == HWY_AVX3
  if (name == "avx512-ifma") kernels.push_back(kernel_of<MontgomeryIfma>());
#endif
  std::ranges::stable_sort(kernels, {}, &PoweringKernel::cycles_per_squaring);
  return {name, kernels, {&start_piece, &start_class, &sieve_segment, &list_survivors}};
}

}  // namespace mersenne::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace mersenne::cpu {

std::span<const InstructionSet> supported_instruction_sets() {
  static const std::vector<InstructionSet> supported = [] {
    std::vector<InstructionSet> sets;
#if HWY_TARGETS & HWY_AVX3
    if (runs_avx512()) {
      if (__builtin_cpu_supports("avx512ifma")) sets.push_back(N_AVX3::describe("avx512-ifma"));
      sets.push_back(N_AVX3::describe("avx512"));
    }
#endif
#if HWY_TARGETS & HWY_AVX2
    if (runs_avx2()) sets.push_back(N_AVX2::describe("avx2"));
#endif
    sets.push_back(HWY_STATIC_DISPATCH(describe)(HWY_TARGET == HWY_NEON ? "neon" : "baseline"));
    return sets;
  }();
  return supported;
}

}  // namespace mersenne::cpu
#endif
