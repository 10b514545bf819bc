mersenne_library(core_base ${CMAKE_DL_LIBS})
# An object of its own, so that a program which does not ask for it keeps the system's pthread_create.
set_source_files_properties(shortage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MERSENNE_SANITIZE)
  set_source_files_properties(shortage.cpp PROPERTIES COMPILE_DEFINITIONS MERSENNE_SANITIZED)
endif()
