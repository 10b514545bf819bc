# The toolchain of scripts/build-windows. Only MinGW's -posix compilers have std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# Here GCC relies on the registers and the stack that its own copy of an inline function uses, though the linker may
# keep another file's copy. Every C++ library needs this too.
set(CMAKE_CXX_FLAGS_INIT "-fno-ipa-ra -fno-ipa-stack-alignment")

# Libraries come only from MinGW and from CMAKE_INSTALL_PREFIX, and are linked in, so that no DLL is shipped.
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 ${CMAKE_INSTALL_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_INSTALL_PREFIX)  # trial builds read this file too
set(ZLIB_USE_STATIC_LIBS ON)
set(Boost_USE_STATIC_LIBS ON)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
