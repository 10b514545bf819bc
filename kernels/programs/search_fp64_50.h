#include "kernels/search/fp64_single.h"

#include "kernels/search/search.h"
