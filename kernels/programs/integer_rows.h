// The rows pass of the integer transform. The two rows of a pair are planes, which share every address and
// root.
#define TILE_IS_COLUMNS 0
#define TILE_LINES 1
#define TILE_POINTS 8
#define TILE_PARTS 2

#include "kernels/squaring/integer/products.h"

#include "kernels/squaring/rows_pass.h"
