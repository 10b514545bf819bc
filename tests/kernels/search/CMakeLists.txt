mersenne_test(core_search_check)
target_compile_options(tests_kernels_search PRIVATE -O1)  # it runs millions of squarings
if(WIN32)
  target_compile_options(tests_kernels_search PRIVATE -mfma)  # the fma() of MinGW's library rounds more than once
endif()
