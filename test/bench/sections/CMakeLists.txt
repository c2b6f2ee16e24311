sampler_test_program(section_loops SOURCES section_loops.c
                     LAUNCHER $<TARGET_FILE:sampler> cc DEPENDS sampler)
sampler_benchmark(sections SOURCES sections_bench.cpp PROGRAMS section_loops)
