sampler_test(DEPENDS sampler_merge)
