// Squaring and multiplying modulo 2^p - 1 by a weighted transform. Needs FP64.
#include "kernels/squaring/add_words.h"
#include "kernels/squaring/carry_pass.h"
#include "kernels/squaring/checksum.h"
#include "kernels/squaring/inner_passes.h"

CARRY_KERNEL(8)
CARRY_KERNEL(9)
CARRY_KERNEL(10)
CARRY_KERNEL(11)
CARRY_KERNEL(12)
CARRY_KERNEL(13)
CARRY_KERNEL(14)
CARRY_KERNEL(15)
