# Newer Abseils deprecate the only spellings that older ones have.
sampler_test_program(every_lock SOURCES every_lock.cpp
                     FLAGS -O2 -g -Wno-deprecated-declarations -labsl_synchronization)
sampler_test_program(traded_locks SOURCES traded_locks.c)
sampler_test_program(unbalanced SOURCES unbalanced.c FLAGS -O2 -g -fopenmp)
sampler_test(PROGRAMS every_lock traded_locks unbalanced)
