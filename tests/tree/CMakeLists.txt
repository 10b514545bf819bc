add_test(NAME Tree.IncludesPointOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)
