set(programs)
foreach(compiler gcc clang)
  foreach(level O0 O2)
    sampler_test_program(awkward_calls_${compiler}_${level} SOURCES awkward_calls.cpp
                         COMPILER ${compiler} FLAGS -${level})
    list(APPEND programs awkward_calls_${compiler}_${level})
  endforeach()
  sampler_test_program(instrumented_calls_${compiler} SOURCES awkward_calls.cpp COMPILER ${compiler}
                       FLAGS -O2 -finstrument-functions)
  list(APPEND programs instrumented_calls_${compiler})
endforeach()
sampler_test_program(awkward_calls_gcc_protected SOURCES awkward_calls.cpp
                     FLAGS -O2 ${SAMPLER_BRANCH_PROTECTION})
sampler_test_program(libshapes.so SOURCES ${SAMPLER_CPU}/entry_shapes.S FLAGS -shared -nostdlib -Wl,-Bsymbolic)
sampler_test_program(entry_shapes SOURCES ${SAMPLER_CPU}/entry_shapes.cpp DEPENDS program_libshapes.so
  FLAGS -O2 -L${SAMPLER_TEST_PROGRAM_DIR} -lshapes -Wl,-rpath,${SAMPLER_TEST_PROGRAM_DIR})

sampler_test_program(libcalls_early.so SOURCES library.c FLAGS -O2 -shared -fPIC -DNAME=early)
sampler_test_program(libcalls_late.so SOURCES library.c FLAGS -O2 -shared -fPIC -DNAME=late)
sampler_test_program(named_calls SOURCES named_calls.cpp DEPENDS program_libcalls_early.so
  FLAGS -O2 -g -L${SAMPLER_TEST_PROGRAM_DIR} -lcalls_early -Wl,-rpath,${SAMPLER_TEST_PROGRAM_DIR})
sampler_test_program(timed_calls SOURCES timed_calls.cpp)

sampler_test(PROGRAMS ${programs} awkward_calls_gcc_protected entry_shapes
                      named_calls libcalls_late.so timed_calls)
