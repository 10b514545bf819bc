#define LIMBS 2
#include "kernels/search/montgomery_lazy.h"

#include "kernels/forms/search.h"
