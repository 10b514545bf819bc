mersenne_library(gpu_runtime core_system)
foreach(backend CUDA HIP OPENCL)
  if(MERSENNE_WITH_${backend})
    string(TOLOWER ${backend} folder)
    target_link_libraries(gpu_devices PRIVATE gpu_${folder})
    target_compile_definitions(gpu_devices PRIVATE MERSENNE_WITH_${backend})
  endif()
endforeach()
file(CONFIGURE OUTPUT why_not_built.inc @ONLY CONTENT [[
constexpr const char* kWhyNoCuda = R"why(@MERSENNE_WHY_NO_CUDA@)why";
constexpr const char* kWhyNoHip = R"why(@MERSENNE_WHY_NO_HIP@)why";
constexpr const char* kWhyNoOpenCl = R"why(@MERSENNE_WHY_NO_OPENCL@)why";
]])
target_include_directories(gpu_devices PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
