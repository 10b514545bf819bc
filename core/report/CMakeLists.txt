mersenne_library(core_ledger PkgConfig::primesieve)
