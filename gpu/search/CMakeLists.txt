mersenne_library(core_search gpu_runtime gpu_programs PkgConfig::primesieve)
