set(shapes stack_shapes.c frames_${SAMPLER_CPU}.S)
sampler_test_program(stack_shapes SOURCES ${shapes})
sampler_test_program(stack_shapes_clang SOURCES ${shapes} COMPILER clang)
sampler_test_program(stack_shapes_o0 SOURCES ${shapes} FLAGS -O0 -no-pie)
sampler_test_program(stack_shapes_protected SOURCES ${shapes} FLAGS -O2 ${SAMPLER_BRANCH_PROTECTION})
sampler_test_program(plugin_a.so SOURCES plugin.c FLAGS -O2 -shared -fPIC -DWORK=work_a -DBYTES=64)
sampler_test_program(plugin_b.so SOURCES plugin.c FLAGS -O2 -shared -fPIC -DWORK=work_b -DBYTES=96)
sampler_test_program(named SOURCES named.cpp)
sampler_test_program(named_stripped SOURCES named.cpp FLAGS -O2 -s -rdynamic)
sampler_test(PROGRAMS stack_shapes stack_shapes_clang stack_shapes_o0 plugin_a.so plugin_b.so named
                      named_stripped stack_shapes_protected
             DEPENDS ${CMAKE_DL_LIBS})
