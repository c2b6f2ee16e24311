sampler_test(SOURCES model.cpp DEPENDS sampler_diff)
