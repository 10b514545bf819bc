#define POWER_BATCH 2
#define HYBRID_SMALL_Q true
#include "kernels/search/fp64_hybrid.h"

#include "kernels/forms/search.h"
