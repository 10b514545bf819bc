# One folder is one target, named for its path: core/base is core_base, tests/core/base is tests_core_base.
# Its linux/ or windows/ folder, if it has one, belongs to it.

# Adds every folder below the given ones that has a CMakeLists.txt.
function(mersenne_add_folders)
  foreach(root ${ARGN})
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${root}/CMakeLists.txt)
    foreach(list ${lists})
      get_filename_component(folder ${list} DIRECTORY)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

macro(mersenne_read_folder)
  file(RELATIVE_PATH folder_target ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" folder_target ${folder_target})
  file(GLOB folder_sources CONFIGURE_DEPENDS *.cpp ${MERSENNE_SYSTEM}/*.cpp)
endmacro()

# A static library of this folder's sources. The arguments are what it links.
function(mersenne_library)
  mersenne_read_folder()
  add_library(${folder_target} STATIC ${folder_sources})
  target_link_libraries(${folder_target} PUBLIC ${ARGN})
endfunction()

# A GoogleTest program of this folder's sources. Suites named *Full run only under `scripts/test --full`.
function(mersenne_test)
  mersenne_read_folder()
  add_executable(${folder_target} ${folder_sources} ${MERSENNE_PROGRAM_RESOURCES})
  target_link_libraries(${folder_target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_options(${folder_target} PRIVATE -O0)  # test code costs more to compile than to run
  set_target_properties(${folder_target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${folder_target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${folder_target})
endfunction()
