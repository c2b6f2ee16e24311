sampler_test(DEPENDS sampler_pragma)
