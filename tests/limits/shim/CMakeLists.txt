if(WIN32)
  return()  # Linux only: it is preloaded
endif()
add_library(tests_limits_shim MODULE shim.cpp)
target_link_libraries(tests_limits_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(tests_limits_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
