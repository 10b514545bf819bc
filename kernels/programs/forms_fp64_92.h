#include "kernels/search/fp64_pair.h"

#include "kernels/forms/search.h"
