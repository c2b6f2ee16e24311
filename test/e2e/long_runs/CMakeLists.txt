sampler_test_program(soak SOURCES soak.c)
sampler_test(PROGRAMS soak)
