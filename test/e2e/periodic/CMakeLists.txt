sampler_test_program(paced_loop SOURCES paced_loop.c)
sampler_test(PROGRAMS paced_loop)
