sampler_test_program(confined SOURCES confined.c)
sampler_test(PROGRAMS confined)
