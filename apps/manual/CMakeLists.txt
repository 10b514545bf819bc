if(WIN32)
  return()  # it has neither man nor bash
endif()
# The man page and the completion are written from the registry of commands, so they cannot go stale.
add_executable(write-manual main.cpp completion.cpp man_page.cpp)
target_link_libraries(write-manual PRIVATE apps_all)
target_compile_options(write-manual PRIVATE -O0)

set(page ${PROJECT_BINARY_DIR}/mersenne-scan.1)
set(completion ${PROJECT_BINARY_DIR}/mersenne-scan.bash)
add_custom_command(
  OUTPUT ${page} ${page}.gz ${completion}
  COMMAND write-manual ${page} ${completion}
  COMMAND gzip -9 --no-name --keep --force ${page}
  DEPENDS write-manual
  COMMENT "Writing the man page and the completion" VERBATIM)
add_custom_target(manual ALL DEPENDS ${page} ${page}.gz ${completion})
