if(MERSENNE_WITH_CUDA)
  mersenne_library(gpu_runtime core_system cuda_toolkit)
endif()
