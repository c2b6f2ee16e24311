sampler_benchmark(merge SOURCES merge_bench.cpp)
