// The columns pass of the integer transform. Each prime has a plane.
#define TILE_IS_COLUMNS 1
#define TILE_LINES 4
#define TILE_POINTS 10
#define TILE_PARTS 3

#include "kernels/squaring/integer/butterflies.h"
#include "kernels/squaring/integer/digits.h"

#include "kernels/squaring/columns_pass.h"
