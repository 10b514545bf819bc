#include "kernels/search/fp64_word.h"

#include "kernels/forms/search.h"
