// Squaring and multiplying modulo 2^p - 1 by a weighted transform modulo small primes. Needs no FP64.
#include "kernels/squaring/checksum.h"
#include "kernels/squaring/integer/carry_pass.h"
#include "kernels/squaring/integer/inner_passes.h"
#include "kernels/squaring/integer/spectrum_passes.h"

typedef i64 Digit;
typedef LongWordPair Pair;
#define CHECKSUM_OF_PAIR checksum_of_long_pair
#include "kernels/squaring/add_words.h"

CARRY_KERNEL(2)
CARRY_KERNEL(3)
