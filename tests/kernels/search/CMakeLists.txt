mersenne_test(core_search_check)
target_compile_options(tests_kernels_search PRIVATE -O1)  # it runs millions of squarings
