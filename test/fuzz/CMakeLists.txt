# Every build compiles the fuzzers, so that they keep up with the code; test/fuzz/run links them.
function(sampler_fuzzer name)
  if(SAMPLER_FUZZ)
    add_executable(fuzz_${name} ${name}_fuzzer.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}_fuzzer.cpp)
  endif()
  sampler_configure_target(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

sampler_fuzzer(profile sampler_call_views sampler_diff sampler_export sampler_html sampler_merge sampler_run_views)
sampler_fuzzer(elf sampler_elf)
