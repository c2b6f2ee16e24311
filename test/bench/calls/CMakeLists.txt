sampler_test_program(call_loop SOURCES call_loop.c)
sampler_benchmark(calls SOURCES calls_bench.cpp PROGRAMS call_loop)
