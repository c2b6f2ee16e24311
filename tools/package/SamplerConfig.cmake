# find_package(Sampler) gives Sampler::header, Sampler::sampler (the command), Sampler::runtime (the
# library to preload) and the function sampler_enable_pragmas.
include("${CMAKE_CURRENT_LIST_DIR}/SamplerTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SamplerPragmas.cmake")
