# What only the Linux build has.
pkg_check_modules(primesieve REQUIRED IMPORTED_TARGET primesieve>=11)
set(MERSENNE_PRIME_SIEVE PkgConfig::primesieve)
set(MERSENNE_READ_ONLY_SECTION .rodata)
set(MERSENNE_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS})
