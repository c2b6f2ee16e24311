sampler_test_program(tree_shapes SOURCES tree_shapes.c)
sampler_test_program(tree_shapes_static SOURCES tree_shapes.c FLAGS -O2 -static)
sampler_test(PROGRAMS tree_shapes tree_shapes_static)
