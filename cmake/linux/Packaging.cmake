# `cmake --install build`, and the .deb that `cpack` makes of the same files (scripts/package).
include(GNUInstallDirs)

install(TARGETS mersenne-scan)
install(PROGRAMS scripts/slurm-scan TYPE BIN)
install(FILES ${PROJECT_BINARY_DIR}/mersenne-scan.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/mersenne-scan.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME mersenne-scan)
# In the checkout's layout, so that the manual's links hold.
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs data TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mersenne-scan contributors")
set(CPACK_PACKAGE_DESCRIPTION
    "Trial factoring of 2^p - 1 on CUDA, HIP and OpenCL devices or on the CPU, with
results checked by GMP and runs that resume, then Lucas-Lehmer and PRP tests.
It needs no GPU driver, and uses those that it finds.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# Depends is read from the binary, which links no GPU library.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, bash-completion")
include(CPack)
