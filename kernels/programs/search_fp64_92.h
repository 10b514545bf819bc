#include "kernels/search/fp64_pair.h"

#include "kernels/search/search.h"
