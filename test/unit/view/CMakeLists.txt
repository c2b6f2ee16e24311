sampler_test(DEPENDS sampler_view)
