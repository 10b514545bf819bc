#include "kernels/search/montgomery_pair.h"

#include "kernels/search/search.h"
