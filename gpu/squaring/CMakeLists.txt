mersenne_library(core_squaring gpu_runtime gpu_programs TBB::tbb)
