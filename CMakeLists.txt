cmake_minimum_required(VERSION 3.22)
project(mersenne-scan VERSION 0.1.0 DESCRIPTION "Searches Mersenne numbers for factors and proves the survivors"
        LANGUAGES CXX)

option(MERSENNE_TESTS "Build the tests" ON)
option(MERSENNE_WERROR "Treat warnings as errors" OFF)
set(MERSENNE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# What differs between systems is in folders named linux/ and windows/.
if(WIN32)
  set(MERSENNE_SYSTEM windows)
else()
  set(MERSENNE_SYSTEM linux)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/${MERSENNE_SYSTEM}/System.cmake)
include(cmake/Targets.cmake)
include(cmake/Kernels.cmake)

mersenne_add_folders(core gpu apps)
if(MERSENNE_TESTS)
  enable_testing()
  find_package(GTest 1.12 REQUIRED)
  include(GoogleTest)
  mersenne_add_folders(tests)
endif()
include(cmake/${MERSENNE_SYSTEM}/Packaging.cmake)
