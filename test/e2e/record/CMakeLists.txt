sampler_test_program(service SOURCES service.c)
sampler_test(PROGRAMS service)
