add_test(NAME Tree.IncludesPointOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)
add_test(NAME Tree.LinksResolve COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.sh)
