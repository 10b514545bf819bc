mersenne_test(core_search)
