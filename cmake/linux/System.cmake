# What only the Linux build has.
set(MERSENNE_READ_ONLY_SECTION .rodata)
set(MERSENNE_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS})
