sampler_test(DEPENDS sampler_render)
