mersenne_library(core_primality PkgConfig::nettle)
