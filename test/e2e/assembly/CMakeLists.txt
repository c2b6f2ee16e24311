set(sources tableless.c kernels_${SAMPLER_CPU}.S)
sampler_test_program(tableless SOURCES ${sources})
sampler_test_program(tableless_empty SOURCES ${sources} FLAGS -O2 -DEMPTY_TABLES)
sampler_test_program(tableless_debug_frame SOURCES ${sources} FLAGS -O2 -g -fno-asynchronous-unwind-tables)
sampler_test_program(tableless_no_header SOURCES ${sources} COMPILER clang FLAGS -O2 -Wl,--no-eh-frame-hdr)
sampler_test_program(slow_init.so SOURCES slow_init.S FLAGS -shared)
sampler_test_program(numeric_libraries SOURCES numeric_libraries.c)
sampler_test(PROGRAMS tableless tableless_empty tableless_debug_frame tableless_no_header slow_init.so
                      numeric_libraries)
