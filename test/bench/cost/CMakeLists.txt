sampler_test_program(stolen SOURCES stolen.c)
sampler_test_program(cost_loops SOURCES cost_loops.cpp)
sampler_test_program(empty_handler.so SOURCES empty_handler.c FLAGS -O2 -shared -fPIC)
sampler_test_program(least_start.so SOURCES least_start.c
                     FLAGS -O2 -shared -fPIC "-DCPU=\"${SAMPLER_CPU}\"")
sampler_benchmark(cost SOURCES cost_bench.cpp peers.cpp workloads.cpp
                  PROGRAMS stolen cost_loops empty_handler.so least_start.so)
