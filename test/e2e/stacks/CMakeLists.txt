sampler_test_program(stack_shapes SOURCES stack_shapes.c)
sampler_test_program(stack_shapes_clang SOURCES stack_shapes.c COMPILER clang)
sampler_test_program(stack_shapes_o0 SOURCES stack_shapes.c FLAGS -O0 -no-pie)
sampler_test_program(plugin_a.so SOURCES plugin.c FLAGS -O2 -shared -fPIC -DWORK=work_a -DBYTES=64)
sampler_test_program(plugin_b.so SOURCES plugin.c FLAGS -O2 -shared -fPIC -DWORK=work_b -DBYTES=96)
sampler_test_program(named SOURCES named.cpp)
sampler_test_program(named_stripped SOURCES named.cpp FLAGS -O2 -s -rdynamic)
sampler_test(PROGRAMS stack_shapes stack_shapes_clang stack_shapes_o0 plugin_a.so plugin_b.so named
                      named_stripped)
