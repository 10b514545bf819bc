#include "kernels/search/montgomery_full.h"

#include "kernels/search/search.h"
