mersenne_library(core_ledger core_numbers core_scan PkgConfig::primesieve)
