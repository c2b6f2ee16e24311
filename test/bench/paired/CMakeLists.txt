sampler_test_program(malloc_churn SOURCES malloc_churn.c)
sampler_benchmark(paired SOURCES paired_bench.cpp PROGRAMS malloc_churn)
