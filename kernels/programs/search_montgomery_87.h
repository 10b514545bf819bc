#define LIMBS 3
#include "kernels/search/montgomery_lazy.h"

#include "kernels/search/search.h"
