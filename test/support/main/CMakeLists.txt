sampler_folder_library(sampler_test_main DEPENDS Catch2::Catch2)
target_include_directories(sampler_test_main PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_compile_definitions(sampler_test_main PRIVATE SAMPLER_SKIP_STATUS=${SAMPLER_SKIP_STATUS})
target_compile_options(sampler_test_main PRIVATE -O0)
