sampler_test_program(export_shapes SOURCES shapes.cpp)
sampler_test(PROGRAMS export_shapes)
