# Tests of the HTML page in headless browsers. tools/check installs what they need (`npm ci`).
sampler_test_program(stockroom SOURCES stockroom.c)

function(sampler_browser_test name browser subject)
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.js)
  set_tests_properties(${name} PROPERTIES
    LABELS browser TIMEOUT 600 SKIP_RETURN_CODE ${SAMPLER_SKIP_STATUS}
    ENVIRONMENT "TEST_BUILD_DIR=${PROJECT_BINARY_DIR};TEST_BROWSER=${browser}")
endfunction()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.js)
list(TRANSFORM tests REPLACE "_test.js" "")
foreach(subject IN LISTS tests)
  sampler_browser_test(browser_${subject} chromium ${subject})
endforeach()

# Those that depend most on the browser: drawing, the mouse, the keys and the history.
foreach(subject IN ITEMS interaction selecting)
  sampler_browser_test(browser_${subject}_firefox firefox ${subject})
endforeach()
