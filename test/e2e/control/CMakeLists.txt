sampler_test_program(obedient SOURCES obedient.c)
sampler_test(PROGRAMS obedient lock_holders)
