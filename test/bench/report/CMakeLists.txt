sampler_benchmark(report SOURCES report_bench.cpp large_profile.cpp)
