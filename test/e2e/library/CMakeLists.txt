sampler_test_program(lone_thread SOURCES lone_thread.c)
sampler_test_program(stack_gauge SOURCES stack_gauge.c)
sampler_test(PROGRAMS lone_thread stack_gauge)
