#define LIMBS 3
#include "kernels/search/montgomery_lazy.h"

#include "kernels/forms/search.h"
