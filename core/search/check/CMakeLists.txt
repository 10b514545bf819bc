mersenne_library(core_search)

foreach(kind answers points)
  set(file ${PROJECT_SOURCE_DIR}/data/known-${kind}.csv)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} rows)
  file(CONFIGURE OUTPUT known_${kind}_csv.inc CONTENT "R\"(@rows@)\"\n" @ONLY)
endforeach()
target_include_directories(core_search_check PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
