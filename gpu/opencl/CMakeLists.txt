if(MERSENNE_WITH_OPENCL)
  mersenne_library(gpu_runtime core_system opencl_toolkit)
endif()
