sampler_test_program(pipeline SOURCES pipeline.c)
sampler_test(PROGRAMS pipeline)
