mersenne_library(core_prove PkgConfig::nettle)
