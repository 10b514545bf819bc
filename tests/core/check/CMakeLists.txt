mersenne_test(core_check)
