sampler_test()
