sampler_test_program(malloc_loop SOURCES malloc_loop.c FLAGS -O2 -fno-builtin)
sampler_benchmark(heap SOURCES heap_bench.cpp PROGRAMS malloc_loop)
