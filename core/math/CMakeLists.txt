mersenne_library(core_base ${MERSENNE_PRIME_SIEVE} TBB::tbb)
