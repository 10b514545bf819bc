mersenne_library(core_base ${MERSENNE_SYSTEM_LIBRARIES})
# Objects of their own, so that a program which does not ask for them keeps the system's pthread_create.
set_source_files_properties(allocation.cpp ${MERSENNE_SYSTEM}/shortage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MERSENNE_SANITIZE)
  set_source_files_properties(${MERSENNE_SYSTEM}/shortage.cpp PROPERTIES COMPILE_DEFINITIONS MERSENNE_SANITIZED)
endif()
if(WIN32)  # see windows/utf8_paths.cpp
  target_link_options(core_system INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()
