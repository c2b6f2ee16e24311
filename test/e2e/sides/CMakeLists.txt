sampler_test_program(sides SOURCES sides.c)
sampler_test(PROGRAMS sides)
