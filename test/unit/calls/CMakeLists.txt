sampler_test(DEPENDS sampler_calls)
