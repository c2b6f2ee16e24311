sampler_test_program(inlined_gcc SOURCES inlined.cpp)
sampler_test_program(inlined_clang SOURCES inlined.cpp COMPILER clang)
sampler_test_program(generated SOURCES generated.c)
sampler_test(PROGRAMS inlined_gcc inlined_clang generated)
