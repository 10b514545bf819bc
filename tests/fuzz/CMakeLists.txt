if(WIN32)
  return()  # Linux only: MinGW has no libFuzzer
endif()
# Only in a clang build with -DMERSENNE_SANITIZE=fuzzer-no-link,...
if(MERSENNE_SANITIZE MATCHES fuzzer)
  add_executable(tests_fuzz readers_fuzzer.cpp)
  target_link_libraries(tests_fuzz PRIVATE core_io_input -fsanitize=fuzzer)
else()
  # Never built: it puts the file into compile_commands.json for the linter.
  add_library(tests_fuzz OBJECT EXCLUDE_FROM_ALL readers_fuzzer.cpp)
endif()
