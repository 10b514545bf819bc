mersenne_library(core_base PkgConfig::primesieve TBB::tbb)
