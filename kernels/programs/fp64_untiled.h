// The kernels of the FP64 transform that serve every shape of tile.
#include "kernels/squaring/fp64/digits.h"
#include "kernels/squaring/fp64/products.h"

#include "kernels/squaring/add_words.h"
#include "kernels/squaring/correlation.h"
#include "kernels/squaring/reorder_words.h"
#include "kernels/squaring/strided_pass.h"
