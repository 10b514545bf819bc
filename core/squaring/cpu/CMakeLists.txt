mersenne_library(core_squaring core_system PkgConfig::highway TBB::tbb)
# Highway includes this file once for each instruction set.
set_source_files_properties(simd_passes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
