#include "kernels/search/montgomery_pair.h"

#include "kernels/forms/search.h"
