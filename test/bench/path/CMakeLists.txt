sampler_test_program(free_locks SOURCES free_locks.c)
sampler_benchmark(path SOURCES path_bench.cpp
                  PROGRAMS free_locks path_ping_pong path_lock_queue path_fork_join)
