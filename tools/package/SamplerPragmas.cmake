# sampler_enable_pragmas(TARGET): compiles the target through `sampler cc`, so that its
# `#pragma profile` lines take effect. A launcher that it already has, such as ccache, stays.
function(sampler_enable_pragmas target)
  # Before CMake 3.25 a launcher can't be a generator expression.
  get_target_property(imported Sampler::sampler IMPORTED)
  if(imported)
    get_target_property(command Sampler::sampler LOCATION)
  else()
    get_target_property(folder sampler RUNTIME_OUTPUT_DIRECTORY)
    set(command "${folder}/sampler")
    add_dependencies(${target} sampler)
  endif()
  foreach(language IN ITEMS C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER "${command}" cc ${launcher})
  endforeach()
endfunction()
