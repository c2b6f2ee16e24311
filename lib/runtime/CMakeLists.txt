# libsampler.so. Each folder may use only those that stand before it in this list.
set(layers sys arch signals unwind tally capture tables collect output control session interpose)

# The runtime is optimised in every build type: thread start-up relies on tail calls, and a signal
# handler's stack is small.
function(sampler_runtime_options target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                              -fasynchronous-unwind-tables -ftls-model=initial-exec
                              -ffunction-sections -fdata-sections -U_FORTIFY_SOURCE>)
endfunction()

include(sys/syscall_names.cmake)
find_path(SAMPLER_LIBUNWIND_INCLUDE libunwind-x86_64.h REQUIRED)

set(below sampler_format sampler_elf nlohmann_json::nlohmann_json)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp ${layer}/*.S)
  add_library(sampler_runtime_${layer} STATIC ${sources})
  sampler_configure_target(sampler_runtime_${layer})
  sampler_runtime_options(sampler_runtime_${layer})
  target_link_libraries(sampler_runtime_${layer} PUBLIC ${below})
  set(below sampler_runtime_${layer})
  list(APPEND archives $<TARGET_OBJECTS:sampler_runtime_${layer}>)
endforeach()
target_include_directories(sampler_runtime_sys PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(sampler_runtime_unwind SYSTEM PRIVATE ${SAMPLER_LIBUNWIND_INCLUDE})

# What makes the library a guest in another program. Tests link the layers without it.
add_library(sampler_runtime SHARED library.cpp ${archives})
sampler_configure_target(sampler_runtime)
sampler_runtime_options(sampler_runtime)
target_link_libraries(sampler_runtime PRIVATE sampler_format sampler_elf)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(sampler_runtime PROPERTIES OUTPUT_NAME sampler LINK_DEPENDS ${exports}
                                                 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(sampler_runtime PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},-Bsymbolic,--gc-sections,--as-needed,--no-undefined
  LINKER:-z,now,-z,nodelete,-z,noexecstack
  LINKER:--wrap=malloc,--wrap=realloc,--wrap=free,--wrap=localeconv,--wrap=__tls_get_addr)
