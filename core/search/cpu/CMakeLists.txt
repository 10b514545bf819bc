mersenne_library(core_search PkgConfig::highway)
# Highway includes this file once for each instruction set. GCC must keep the interleaving that it spells out.
set_source_files_properties(instruction_set.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
