mersenne_library(gpu_devices GTest::gtest)
