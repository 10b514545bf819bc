// One step of a row's transform by itself, in place, for rows that are longer than a group can hold. It cuts
// each part of a pair into STRIDED_RADIX parts, or joins them again. A thread takes one butterfly.
#ifndef MERSENNE_KERNELS_SQUARING_STRIDED_PASS_H
#define MERSENNE_KERNELS_SQUARING_STRIDED_PASS_H

#include "kernels/cooperation.h"
#include "kernels/squaring/pair_layout.h"
#include "kernels/squaring/receipt.h"
#include "kernels/squaring/step.h"

FUNCTION void strided_step(GLOBAL Point* points, GLOBAL const Point* table, RowsPlace place,
                           const bool backward, const Fields* fields) {
  const u32 stride = (2 * place.width >> place.part_bits) / STRIDED_RADIX;
  const u32 part = global_id() >> (31 - leading_zeros_u32(stride)), at = global_id() & (stride - 1);
  if (part >= PRIMES * place.parts) return;
  GLOBAL Point* first = points + start_of_part(place, part);
  Point x[STRIDED_RADIX], powers[STRIDED_RADIX];
  const u32 lowest = backward ? at : on_way_forward(place, part, at);
  UNROLL_FULLY
  for (u32 i = 0; i < STRIDED_RADIX; ++i) x[i] = load_point(first + (i == 0 ? lowest : at + i * stride));
  UNROLL_FULLY
  for (u32 n = 0; n + 1 < STRIDED_RADIX; ++n) powers[n] = load_root(table + (part * (STRIDED_RADIX - 1) + n));
  transform_step(x, STRIDED_RADIX, 1, powers, true, 8, backward,
                 field_of(fields, prime_of_part(place, part)));
  UNROLL_FULLY
  for (u32 i = 0; i < STRIDED_RADIX; ++i) store_point(first + (i == 0 ? lowest : at + i * stride), x[i]);
}

KERNEL_OF_SIZE(STRIDED_GROUP, 1)
strided_pass(PassLaunch launch, GLOBAL Receipt* receipts, GLOBAL Point* points, GLOBAL const Point* table,
             RowsPlace place, u32 backward, const Fields fields) {
  if (!is_admitted(launch, seal_of_rows(place, backward))) return;
  await_earlier_launches();
  if (backward) {
    strided_step(points, table, place, true, &fields);
  } else {
    strided_step(points, table, place, false, &fields);
  }
  sign_receipt(launch, receipts);
}

#endif
