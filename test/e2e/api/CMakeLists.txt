sampler_test_program(api_calls SOURCES api_calls.c)
sampler_test(PROGRAMS api_calls)
