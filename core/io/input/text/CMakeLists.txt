mersenne_library(core_base)
