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
sampler_test_program(entry_shapes SOURCES entry_shapes.cpp entry_shapes.S)

sampler_test_program(libcalls_early.so SOURCES library.c FLAGS -O2 -shared -fPIC -DNAME=early)
sampler_test_program(libcalls_late.so SOURCES library.c FLAGS -O2 -shared -fPIC -DNAME=late)
sampler_test_program(named_calls SOURCES named_calls.cpp DEPENDS program_libcalls_early.so
  FLAGS -O2 -g -L${SAMPLER_TEST_PROGRAM_DIR} -lcalls_early -Wl,-rpath,${SAMPLER_TEST_PROGRAM_DIR})
sampler_test_program(timed_calls SOURCES timed_calls.cpp)

sampler_test(PROGRAMS ${programs} entry_shapes named_calls libcalls_late.so timed_calls)
