mersenne_test(core_cpu core_scan tests_support)
