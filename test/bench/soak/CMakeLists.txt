sampler_benchmark(soak SOURCES soak_bench.cpp PROGRAMS churn)
