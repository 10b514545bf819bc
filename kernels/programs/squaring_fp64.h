// Squaring and multiplying modulo 2^p - 1 by a weighted transform. Needs FP64.
#include "kernels/squaring/checksum.h"
#include "kernels/squaring/fp64/carry_pass.h"
#include "kernels/squaring/fp64/spectrum_passes.h"
#include "kernels/squaring/fp64/staggered_pass.h"

typedef i32 Digit;
typedef WordPair Pair;
#define CHECKSUM_OF_PAIR checksum_of_pair
#include "kernels/squaring/add_words.h"

CARRY_KERNEL(8)
CARRY_KERNEL(9)
CARRY_KERNEL(10)
CARRY_KERNEL(11)
CARRY_KERNEL(12)
CARRY_KERNEL(13)
CARRY_KERNEL(14)
CARRY_KERNEL(15)
