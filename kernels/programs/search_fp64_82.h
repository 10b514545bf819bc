#define HYBRID_SMALL_Q false
#include "kernels/search/fp64_hybrid.h"

#include "kernels/search/search.h"
