mersenne_test(core_cpu core_check)
