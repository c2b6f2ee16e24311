# Awkward programs that print "ok" unless they notice a profiler. test/e2e/hosts runs them.
sampler_test_program(early_library SOURCES early_library.c FLAGS -O2 -g -shared -fPIC)
set(early_constructor_flags ${SAMPLER_TEST_PROGRAM_DIR}/early_library)
set(early_constructor_needs program_early_library)

# Lazy binding needs more stack than the handlers have; a fortified longjmp checks the stack.
set(alternate_stacks_flags -Wl,-z,now -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)

add_custom_target(program_hosts)
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "_library\\.c$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  sampler_test_program(host_${name} SOURCES ${source} FLAGS -O2 -g -D_GNU_SOURCE ${${name}_flags}
                       DEPENDS ${${name}_needs})
  add_dependencies(program_hosts program_host_${name})
endforeach()
