if(WIN32)
  return()  # Linux only: MinGW has no libFuzzer
endif()
# Only in a clang build with -DMERSENNE_SANITIZE=fuzzer-no-link,...
if(MERSENNE_SANITIZE MATCHES fuzzer)
  # Their libraries would bring in every engine, which is slow to compile under the sanitizers.
  set(readers compat/gimps/assignment.cpp compat/gimps/line_fields.cpp compat/gimps/text.cpp compat/gimps/worktodo.cpp
              primality/test_request.cpp primality/proof/proof_file.cpp)
  list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/core/)
  add_executable(tests_fuzz readers_fuzzer.cpp ${readers})
  set_target_properties(tests_fuzz PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(tests_fuzz PRIVATE core_io_input PkgConfig::nettle -fsanitize=fuzzer)
else()
  # Never built: it puts the file into compile_commands.json for the linter.
  add_library(tests_fuzz OBJECT EXCLUDE_FROM_ALL readers_fuzzer.cpp)
endif()
