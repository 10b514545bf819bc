if(WIN32)
  return()  # these read only the sources
endif()
add_test(NAME Tree.IncludesPointOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)
add_test(NAME Tree.LinksResolve COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.sh)
add_test(NAME Tree.IsPortable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portability.sh)
