sampler_test(PROGRAMS hosts)
