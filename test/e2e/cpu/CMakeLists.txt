sampler_test_program(cpu_split SOURCES cpu_split.c)
sampler_test_program(cpu_kinds SOURCES cpu_kinds.c)
sampler_test(PROGRAMS cpu_split cpu_kinds)
