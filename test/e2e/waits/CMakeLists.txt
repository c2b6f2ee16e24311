sampler_test_program(waiters_o2 SOURCES waiters.c)
sampler_test_program(waiters_o0 SOURCES waiters.c FLAGS -O0 -g)
sampler_test_program(waiters_fp SOURCES waiters.c FLAGS -O2 -fno-omit-frame-pointer)
sampler_test_program(waiters_clang_o0 SOURCES waiters.c COMPILER clang FLAGS -O0)
sampler_test_program(wait_kinds SOURCES wait_kinds.c)
sampler_test_program(lock_holders SOURCES lock_holders.c)
sampler_test_program(undisturbed SOURCES undisturbed.c)
sampler_test(PROGRAMS waiters_o2 waiters_o0 waiters_fp waiters_clang_o0 wait_kinds lock_holders
                      undisturbed)
