mersenne_library(core_base ${CMAKE_DL_LIBS})
