sampler_folder_library(sampler_test_main PRESET test DEPENDS Catch2::Catch2)
# It includes Catch2 in another way.
set_target_properties(sampler_test_main PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_include_directories(sampler_test_main PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_compile_definitions(sampler_test_main PRIVATE SAMPLER_SKIP_STATUS=${SAMPLER_SKIP_STATUS})
