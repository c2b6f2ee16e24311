sampler_test_program(faulting_entries SOURCES faulting_entries.cpp FLAGS -O2 -fnon-call-exceptions)
sampler_test(PROGRAMS faulting_entries hardened)
