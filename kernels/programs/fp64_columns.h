// The columns pass of the FP64 transform.
#define TILE_IS_COLUMNS 1
#define TILE_LINES 2
#define TILE_POINTS 20

#include "kernels/squaring/fp64/butterflies.h"
#include "kernels/squaring/fp64/digits.h"

#include "kernels/squaring/columns_pass.h"
