mersenne_test(core_base)
