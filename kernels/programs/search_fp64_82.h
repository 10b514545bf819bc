#define POWER_BATCH 4
#define SEARCH_GROUPS_PER_UNIT 2
#define HYBRID_SMALL_Q false
#include "kernels/search/fp64_hybrid.h"

#include "kernels/search/search.h"
