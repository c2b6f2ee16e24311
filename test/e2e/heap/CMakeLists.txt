# The compiler must not drop an allocation, nor a function's frame by a tail call.
set(flags -O2 -g -fno-builtin -fno-optimize-sibling-calls)
sampler_test_program(heap_users SOURCES heap_users.cpp FLAGS ${flags})
sampler_test_program(heap_plugin SOURCES heap_plugin.cpp FLAGS ${flags} -shared -fPIC)
sampler_test_program(bump_allocator SOURCES bump_allocator.c FLAGS -O2 -g -fno-builtin)
set(programs heap_users heap_plugin bump_allocator)

find_library(SAMPLER_JEMALLOC_ARCHIVE libjemalloc_pic.a)
if(SAMPLER_JEMALLOC_ARCHIVE)
  sampler_test_program(heap_users_jemalloc SOURCES heap_users.cpp
                       FLAGS ${flags} ${SAMPLER_JEMALLOC_ARCHIVE} -lm)
  list(APPEND programs heap_users_jemalloc)
endif()
sampler_test(PROGRAMS ${programs})
