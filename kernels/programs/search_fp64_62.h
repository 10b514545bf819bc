#ifdef __CUDACC__
#define POWER_BATCH 4
#endif
#include "kernels/search/fp64_word.h"

#include "kernels/search/search.h"
