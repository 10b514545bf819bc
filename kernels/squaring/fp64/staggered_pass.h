// The three inner passes of a squaring in one launch, so that the points stay in the cache between them.
//
// Only a row and its mirror, a band, depend on each other. So the groups come in the order: split band b,
// square band b - 1, join band b - 2. A group starts once those of its band's pass before have all counted
// themselves. They were handed out long before it, so it seldom waits. This rests on groups starting in order
// and seeing each other's stores, which only CUDA gives us.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_STAGGERED_PASS_H
#define MERSENNE_KERNELS_SQUARING_FP64_STAGGERED_PASS_H

#include "kernels/squaring/fp64/inner_passes.h"

#ifdef __CUDA_ARCH__

// Only a fault can make it give up, after hundreds of times the longest honest wait. The others then need not
// wait.
FUNCTION bool wait_for_count(GLOBAL u32* counter, u32 wanted) {
  for (u32 looks = 0; looks < 1 << 17; ++looks) {
    if ((i32)(*(volatile GLOBAL u32*)counter - wanted) >= 0) return true;
  }
  *(volatile GLOBAL u32*)counter = wanted + (1 << 30);
  return false;
}

KERNEL(FP64_TILE_GROUP, 3)
staggered_pass(PassLaunch launch, GLOBAL u32* receipt, GLOBAL Complex* points, GLOBAL u32* counters,
               GLOBAL const Complex* RESTRICT stage_roots, GLOBAL const Complex* RESTRICT coarse_roots,
               GLOBAL const Complex* RESTRICT root_offsets, GLOBAL const ProductLine* RESTRICT lines,
               GLOBAL const Complex* RESTRICT line_roots, Stagger stagger) {
  DYNAMIC_LOCAL_DECLARATION(Complex, tile);
  if (!is_admitted(launch, seal_of_stagger(stagger))) return;
  if (signs_receipt()) atomic_add_u32(receipt, receipt_for(launch));
  const u32 band_tiles = 2 * stagger.row_tiles;
  const u32 turn = group_id() >> log2_of_power(band_tiles);
  const u32 pass = turn % 3;
  const u32 band = turn / 3 - pass;
  const u32 tiles = stagger.height * stagger.row_tiles;
  const u32 index = band * band_tiles + (group_id() & (band_tiles - 1)) - stagger.row_tiles;
  if (index >= tiles) return;

  if (pass > 0) {
    const u32 in_band = band == 0 || 2 * band == stagger.height ? stagger.row_tiles : band_tiles;
    if (local_id() == 0 && !wait_for_count(&counters[2 * band + pass - 1], stagger.round * in_band))
      atomic_add_u32(receipt, 1);
    group_barrier();
  }
  if (pass == 1) {
    product_tile(tiles - 1 - index, tiles, stagger.product_lines, points, points, points, true, stage_roots,
                 lines, line_roots, tile);
  } else {
    strided_tile(index, points, stage_roots, coarse_roots, root_offsets, stagger.stride, stagger.lines,
                 pass == 2, tile);
  }
  if (pass == 2) return;
  group_barrier();
  if (local_id() == 0) {
    __threadfence();
    atomic_add_u32(&counters[2 * band + pass], 1);
  }
}

#endif

#endif
