if(MERSENNE_WITH_OPENCL)
  mersenne_test(gpu_opencl tests_support)
endif()
