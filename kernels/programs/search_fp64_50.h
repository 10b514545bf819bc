// Its residues are so small that registers hold more of them, and more groups.
#define POWER_BATCH 4
#define SEARCH_GROUPS_PER_UNIT 4
#include "kernels/search/fp64_single.h"

#include "kernels/search/search.h"
