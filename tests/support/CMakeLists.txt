mersenne_library(core_system $<$<PLATFORM_ID:Windows>:crypt32>)
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS MERSENNE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                            SKIP_UNITY_BUILD_INCLUSION ON)
