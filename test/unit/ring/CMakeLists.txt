sampler_test(DEPENDS Threads::Threads)
target_compile_options(unit_ring PRIVATE -fsanitize=thread)
set_target_properties(unit_ring PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_link_options(unit_ring PRIVATE -fsanitize=thread)
