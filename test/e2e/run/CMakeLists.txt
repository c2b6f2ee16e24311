sampler_test_program(run_target SOURCES run_target.c)
sampler_test_program(run_target_static SOURCES run_target.c FLAGS -O2 -static)
sampler_test_program(word_count SOURCES ${PROJECT_SOURCE_DIR}/examples/word_count.cpp)
sampler_test(PROGRAMS run_target run_target_static word_count)
