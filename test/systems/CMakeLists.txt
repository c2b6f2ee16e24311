sampler_test_program(hot_loop SOURCES hot_loop.c)

function(sampler_system_test name)
  add_test(NAME systems_${name} COMMAND ${ARGN})
  set_tests_properties(systems_${name} PROPERTIES
    LABELS systems TIMEOUT 1800 SKIP_RETURN_CODE ${SAMPLER_SKIP_STATUS}
    ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

# The oldest system gets the tarball. Debian 13 gets this build, and so lends it libunwind 1.8.
sampler_system_test(oldest ${CMAKE_CURRENT_SOURCE_DIR}/run glibc-2.28)
sampler_system_test(trixie ${CMAKE_CURRENT_SOURCE_DIR}/run --build ${PROJECT_BINARY_DIR} trixie)
if(SAMPLER_CPU STREQUAL x86_64)
  sampler_system_test(aarch64 ${CMAKE_CURRENT_SOURCE_DIR}/run aarch64 --short)
endif()
