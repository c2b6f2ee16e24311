# Library headers and their templates take longer to compile than our code does. So the targets that
# are compiled alike share a preset: their options, and headers precompiled with those options.

# Without these, ccache passes up whatever uses a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER
       env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1)
endif()

# sampler_preset(NAME OPTIONS option... HEADERS header... [DEPENDS library...])
function(sampler_preset name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;HEADERS;DEPENDS")
  set(preset sampler_preset_${name})
  file(CONFIGURE OUTPUT ${preset}.cpp CONTENT "")
  add_library(${preset} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${preset}.cpp)
  target_compile_options(${preset} PRIVATE ${arg_OPTIONS})
  target_link_libraries(${preset} PRIVATE ${arg_DEPENDS})
  list(TRANSFORM arg_HEADERS REPLACE "^[^/].*" "<\\0>")
  target_precompile_headers(${preset} PRIVATE ${arg_HEADERS})
endfunction()

# A target that adds options which change the code that is generated, such as -fPIC or a sanitizer,
# must set DISABLE_PRECOMPILE_HEADERS.
function(sampler_use_preset target name)
  get_target_property(options sampler_preset_${name} COMPILE_OPTIONS)
  target_compile_options(${target} PRIVATE ${options})
  target_precompile_headers(${target} REUSE_FROM sampler_preset_${name})
endfunction()

set(SAMPLER_COMMON_HEADERS
  algorithm array cmath filesystem fstream functional map memory numeric optional set span string
  vector absl/container/flat_hash_map.h absl/status/statusor.h absl/strings/str_cat.h
  absl/strings/str_format.h absl/strings/str_join.h absl/strings/str_split.h)

# Most of the command: code that sees each row of a profile once, or never.
sampler_preset(cold OPTIONS $<$<CONFIG:Release>:-Og> HEADERS ${SAMPLER_COMMON_HEADERS}
                    DEPENDS absl::strings)

# What the runtime links, and where a large profile's time goes. Too few to share headers.
set(SAMPLER_HOT_LIBRARIES
  sampler_base sampler_elf sampler_format sampler_measure sampler_merge sampler_profile
  sampler_run_views)
