sampler_test(DEPENDS sampler_measure)
