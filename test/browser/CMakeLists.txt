# Tests of the HTML page in headless Chromium. tools/check installs what they need (`npm ci`).
sampler_test_program(stockroom SOURCES stockroom.c)

file(GLOB tests CONFIGURE_DEPENDS *_test.js)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  string(REGEX REPLACE "(.*)_test" "browser_\\1" name ${name})
  add_test(NAME ${name} COMMAND node ${test})
  set_tests_properties(${name} PROPERTIES
    LABELS browser TIMEOUT 600 ENVIRONMENT TEST_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
