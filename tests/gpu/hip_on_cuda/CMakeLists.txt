# Built as tests/hip-on-cuda/libamdhip64.so.N: put that folder first in LD_LIBRARY_PATH.
if(MERSENNE_WITH_CUDA AND MERSENNE_WITH_HIP AND NOT WIN32)
  add_library(tests_gpu_hip_on_cuda MODULE hip_on_cuda.cpp)
  target_link_libraries(tests_gpu_hip_on_cuda PRIVATE cuda_toolkit hip_toolkit)
  set_target_properties(tests_gpu_hip_on_cuda PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.${HIP_MAJOR_VERSION}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/hip-on-cuda)
endif()
