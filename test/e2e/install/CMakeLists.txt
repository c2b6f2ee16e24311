sampler_test()
add_dependencies(e2e_install sampler_man_page)
target_compile_definitions(e2e_install PRIVATE SAMPLER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
