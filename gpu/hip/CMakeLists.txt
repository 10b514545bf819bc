if(MERSENNE_WITH_HIP)
  mersenne_library(gpu_runtime core_system hip_toolkit)
endif()
