sampler_test_program(under_filter SOURCES under_filter.c)
sampler_test_program(particular SOURCES particular.c FLAGS -O2 -g -rdynamic)
sampler_test(PROGRAMS under_filter particular)
