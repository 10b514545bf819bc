// The rows pass of the FP64 transform. The two rows of a pair are the tile's lines.
#define TILE_IS_COLUMNS 0
#define TILE_LINES 2
#define TILE_POINTS 16

#include "kernels/squaring/fp64/products.h"

#include "kernels/squaring/rows_pass.h"
