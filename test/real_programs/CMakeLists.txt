add_test(NAME real_programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare --quick)
set_tests_properties(real_programs PROPERTIES LABELS e2e TIMEOUT 600
                                              ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR})
