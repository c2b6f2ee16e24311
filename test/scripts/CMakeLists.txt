# Tests of the project's own scripts, which meet stand-ins for the system's tools.
file(GLOB tests CONFIGURE_DEPENDS *_test)
foreach(test IN LISTS tests)
  cmake_path(GET test FILENAME name)
  string(REGEX REPLACE "(.*)_test" "scripts_\\1" name ${name})
  add_test(NAME ${name} COMMAND ${test})
  set_tests_properties(${name} PROPERTIES LABELS "unit;quick" TIMEOUT 60)
endforeach()
