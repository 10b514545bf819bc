#include "kernels/search/montgomery_full.h"

#include "kernels/forms/search.h"
