mersenne_test(core_bench)
