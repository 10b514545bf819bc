#include "kernels/search/fp64_single.h"

#include "kernels/forms/search.h"
