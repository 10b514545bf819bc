#define HYBRID_SMALL_Q true
#include "kernels/search/fp64_hybrid.h"

#include "kernels/search/search.h"
