sampler_test(QUICK)
