mersenne_library(core_check PkgConfig::primesieve TBB::tbb)
