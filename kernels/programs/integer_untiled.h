// The kernels of the integer transform that serve every shape of tile.
#include "kernels/squaring/integer/digits.h"
#include "kernels/squaring/integer/products.h"

#include "kernels/squaring/add_words.h"
#include "kernels/squaring/correlation.h"
#include "kernels/squaring/reorder_words.h"
#include "kernels/squaring/strided_pass.h"
