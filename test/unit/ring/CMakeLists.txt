sampler_test(DEPENDS Threads::Threads)
target_compile_options(unit_ring PRIVATE -fsanitize=thread)
target_link_options(unit_ring PRIVATE -fsanitize=thread)
