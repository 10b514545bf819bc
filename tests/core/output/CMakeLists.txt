mersenne_test(core_output)
