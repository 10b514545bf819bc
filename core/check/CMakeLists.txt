mersenne_library(core_search PkgConfig::primesieve)
