mersenne_library(core_math)
