sampler_test_program(filtered SOURCES filtered.c)
sampler_test_program(confined SOURCES confined.c FLAGS -O2 -g -rdynamic)
sampler_test(PROGRAMS filtered confined)
