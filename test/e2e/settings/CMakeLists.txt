sampler_test(PROGRAMS cpu_kinds)
