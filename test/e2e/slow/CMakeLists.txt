sampler_test_program(slow_requests SOURCES slow_requests.c)
sampler_test_program(stages SOURCES stages.c)
sampler_test(PROGRAMS slow_requests stages)
