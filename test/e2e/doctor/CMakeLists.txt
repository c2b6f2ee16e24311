sampler_test_program(hardened SOURCES hardened.c)
sampler_test(PROGRAMS hardened)
