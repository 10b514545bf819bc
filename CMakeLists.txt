cmake_minimum_required(VERSION 3.22)
project(mersenne-scan VERSION 0.1.0 DESCRIPTION "Searches Mersenne numbers for factors and proves the survivors"
        LANGUAGES CXX)

option(MERSENNE_TESTS "Build the tests" ON)
option(MERSENNE_WERROR "Treat warnings as errors" OFF)
set(MERSENNE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Kernels.cmake)

mersenne_add_folders(core gpu apps)
if(MERSENNE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
  include(GoogleTest)
  mersenne_add_folders(tests)
endif()
include(cmake/Packaging.cmake)
