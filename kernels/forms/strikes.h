// The innermost steps of the lattice sieve. NVIDIA's compilers, for CUDA and OpenCL alike, double its time
// when given plain C: they work out the tile's address at every strike, and let the lanes drift apart.
#ifndef MERSENNE_KERNELS_FORMS_STRIKES_H
#define MERSENNE_KERNELS_FORMS_STRIKES_H

#include "kernels/dialect.h"

// Where a walk stands. `row` is an address, as tile_address() gives for row 0.
typedef struct {
  i32 i;
  i32 row;
} WalkPoint;

// A walk goes by u while i < u_below, and by v from v_from on; by both where both hold.
typedef struct {
  WalkPoint u;
  WalkPoint v;
  i32 u_below;
  i32 v_from;
} WalkSteps;

#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)

FUNCTION u32 tile_address(LOCAL u32* struck) {
#ifdef __CUDA_ARCH__
  u32 address = (u32)__cvta_generic_to_shared(struck);
#else
  u32 address = (u32)(size_t)struck;
#endif
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(address));
  return address;
}

FUNCTION void set_bits_at(LOCAL u32* struck, u32 address, u32 bits, bool wanted) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p red.shared.or.b32 [%0], %1; }" ::"r"(address),
               "r"(bits), "r"((u32)wanted));
}

FUNCTION void rejoin_lanes() { asm volatile("bar.warp.sync -1;"); }

FUNCTION WalkPoint walk_on(WalkPoint at, WalkSteps steps) {
  asm("{ .reg .pred u, v; setp.lt.s32 u, %0, %2; setp.ge.s32 v, %0, %3;"
      "@u add.s32 %0, %0, %4; @u add.s32 %1, %1, %5; @v add.s32 %0, %0, %6; @v add.s32 %1, %1, %7; }"
      : "+r"(at.i), "+r"(at.row)
      : "r"(steps.u_below), "r"(steps.v_from), "r"(steps.u.i), "r"(steps.u.row), "r"(steps.v.i),
        "r"(steps.v.row));
  return at;
}

#else

FUNCTION u32 tile_address(LOCAL const u32* struck) {
  (void)struck;
  return 0;
}

FUNCTION void set_bits_at(LOCAL u32* struck, u32 address, u32 bits, bool wanted) {
  if (wanted) atomic_or_u32(&struck[address / 4], bits);
}

FUNCTION void rejoin_lanes() {}

FUNCTION WalkPoint walk_on(WalkPoint at, WalkSteps steps) {
  const bool by_u = at.i < steps.u_below;
  const bool by_v = at.i >= steps.v_from;
  at.i += (by_u ? steps.u.i : 0) + (by_v ? steps.v.i : 0);
  at.row += (by_u ? steps.u.row : 0) + (by_v ? steps.v.row : 0);
  return at;
}

#endif

#endif
