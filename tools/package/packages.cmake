# `cpack` in the build folder writes a .deb. The script `tarball` makes the tarball.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sampler)
set(CPACK_PACKAGE_VENDOR Sampler)
set(CPACK_PACKAGE_CONTACT "The Sampler project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Profiler for unmodified programs, without root")
set(CPACK_PACKAGE_DESCRIPTION
    "A library to preload, which writes where a program's time went,\nand a command to read that.")
set(CPACK_PACKAGE_FILE_NAME sampler-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The library opens libunwind itself, so dpkg-shlibdeps can't see that it is needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libunwind8)

include(CPack)
