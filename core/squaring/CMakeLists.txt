mersenne_library(core_base core_math)
