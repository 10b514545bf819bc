mersenne_library(core_search)

set(known_answers_file ${PROJECT_SOURCE_DIR}/data/known-answers.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${known_answers_file})
file(READ ${known_answers_file} known_answers)
file(CONFIGURE OUTPUT known_answers_csv.inc CONTENT "R\"(@known_answers@)\"\n" @ONLY)
target_include_directories(core_search_check PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
