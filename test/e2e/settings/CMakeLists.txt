sampler_test(QUICK PROGRAMS cpu_kinds)
