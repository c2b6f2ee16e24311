sampler_folder_library(sampler_test_support PRESET test DEPENDS sampler_profile Catch2::Catch2)
target_include_directories(sampler_test_support PUBLIC ${PROJECT_SOURCE_DIR}/test)
target_compile_definitions(sampler_test_support PRIVATE
  SAMPLER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(main)
