# The zip that `cpack` makes. It needs no installer.
install(TARGETS mersenne-scan DESTINATION .)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION .)
install(DIRECTORY docs data ${CMAKE_INSTALL_PREFIX}/licences DESTINATION .)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME mersenne-scan-${PROJECT_VERSION}-windows-x64)
set(CPACK_INCLUDE_TOPLEVEL_DIRECTORY OFF)  # Explorer makes one
set(CPACK_STRIP_FILES ON)
include(CPack)
