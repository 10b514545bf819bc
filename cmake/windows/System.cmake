# What only the Windows build has. scripts/build-windows makes its libraries.
set(MERSENNE_SYSTEM_LIBRARIES winmm)
set(MERSENNE_READ_ONLY_SECTION [[.rdata,\"dr\"]])

add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 LIBARCHIVE_STATIC)
# Windows aligns a stack to 16 bytes, and GCC may still spill AVX registers as if to 32 (its bug 54412).
add_compile_options(-Wa,-muse-unaligned-vector-move)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-include ${CMAKE_CURRENT_LIST_DIR}/atomic_wait.h)
  link_libraries(synchronization)
endif()
list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/refuse-narrowing.sh)
add_link_options(LINKER:--stack,8388608)  # as on Linux

# A static library does not bring along what it needs.
find_package(LibLZMA REQUIRED)
target_link_libraries(LibArchive::LibArchive INTERFACE LibLZMA::LibLZMA PkgConfig::zstd BZip2::BZip2 ZLIB::ZLIB)

# The manifest goes into every program, tests too: it makes UTF-8 their code page.
enable_language(RC)
add_library(windows_manifest OBJECT ${CMAKE_CURRENT_LIST_DIR}/manifest.rc)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/manifest.rc
                            PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/manifest.xml)
set_target_properties(windows_manifest PROPERTIES COMPILE_OPTIONS "")
set(MERSENNE_PROGRAM_RESOURCES $<TARGET_OBJECTS:windows_manifest>)
