sampler_test_program(revision_old SOURCES revision.cpp FLAGS -O2 -g)
sampler_test_program(revision_new SOURCES revision.cpp FLAGS -O2 -g -DNEW_REVISION)
sampler_test(PROGRAMS revision_old revision_new)
