// What the kernels that correlate spectra and their host agree on.
//
// A spectrum is a residue after all passes of the forward transform. A table of them lies part by part, those
// of the rows pass: so what one thread reads is close together, and the table can be cut into slices that
// a device will allocate.
#ifndef MERSENNE_KERNELS_SQUARING_SPECTRUM_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_SPECTRUM_LAYOUT_H

#include "kernels/seal.h"

// One pass over the table makes so many sums, which go to its last rows.
#define CORRELATION_SUMS 16
#define CORRELATION_GROUP 64

typedef struct {
  u32 first_part;
  u32 parts;
  u32 parts_of_prime;
  u32 part_size_bits;  // a part has 2^part_size_bits points
  u32 rows;
} SpectrumSlice;

// Sum t is that of a(i) b(start + i + t), for i below `terms`. Here a(i) is the spectrum `coefficients` +
// |i - centre|. And b has the period `period`: b(j) is the spectrum `values` + j below `count`, and then 0.
typedef struct {
  u32 coefficients;
  u32 centre;
  u32 terms;
  u32 values;
  u32 count;
  u32 period;
  u32 start;  // below the period
} Correlation;

FUNCTION u32 seal_of_slice(SpectrumSlice slice, u32 seal) {
  seal = seal_word(seal_word(seal_word(seal, slice.first_part), slice.parts), slice.parts_of_prime);
  return seal_word(seal_word(seal, slice.part_size_bits), slice.rows);
}

FUNCTION u32 seal_of_correlation(Correlation sums, u32 seal) {
  seal = seal_word(seal_word(seal_word(seal, sums.coefficients), sums.centre), sums.terms);
  return seal_word(seal_word(seal_word(seal_word(seal, sums.values), sums.count), sums.period), sums.start);
}

#endif
