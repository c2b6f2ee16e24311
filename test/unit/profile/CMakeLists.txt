sampler_test(DEPENDS sampler_profile)
