sampler_test(SOURCES typed_page.cpp)
