# libsampler.so. Each folder may use only those that stand before it in this list. Its code for
# one CPU is in a folder of that name inside it.
set(layers arch/abi sys arch signals unwind counters sampling probes/patch probes/hit allocations
           recording collector sandbox output control probes/setup wakers session interpose)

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

sampler_preset(runtime HEADERS algorithm atomic functional map optional span string vector)
sampler_runtime_options(sampler_preset_runtime)

include(arch/abi/syscall_names.cmake)
find_path(SAMPLER_LIBUNWIND_INCLUDE libunwind-common.h REQUIRED)

set(below sampler_format sampler_elf nlohmann_json::nlohmann_json)
foreach(folder IN LISTS layers)
  string(REPLACE / _ layer ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/${SAMPLER_CPU}/*.cpp
                                      ${folder}/${SAMPLER_CPU}/*.S)
  add_library(sampler_runtime_${layer} STATIC ${sources})
  sampler_configure_target(sampler_runtime_${layer})
  sampler_runtime_options(sampler_runtime_${layer})
  target_precompile_headers(sampler_runtime_${layer} REUSE_FROM sampler_preset_runtime)
  target_link_libraries(sampler_runtime_${layer} PUBLIC ${below})
  set(below sampler_runtime_${layer})
  list(APPEND archives $<TARGET_OBJECTS:sampler_runtime_${layer}>)
endforeach()
if(SAMPLER_CPU STREQUAL aarch64)
  file(GLOB sources CONFIGURE_DEPENDS unwind/link_register/*.cpp)
  target_sources(sampler_runtime_unwind PRIVATE ${sources})
endif()
target_link_libraries(sampler_runtime_sys PUBLIC ${CMAKE_DL_LIBS})
target_include_directories(sampler_runtime_arch_abi PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(sampler_runtime_unwind SYSTEM PRIVATE ${SAMPLER_LIBUNWIND_INCLUDE})

# A probe runs between two instructions of the host, and saves only the general registers.
if(SAMPLER_CPU STREQUAL x86_64)
  # Without x87 too, Clang would refuse libstdc++'s headers.
  target_compile_options(sampler_runtime_probes_hit PRIVATE -mno-sse -mno-mmx)
else()
  target_compile_options(sampler_runtime_probes_hit PRIVATE -mgeneral-regs-only)
endif()
set_target_properties(sampler_runtime_probes_hit PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# Zydis is loaded at run time, by the file name that goes with its headers.
find_package(Zydis 4 QUIET)
if(NOT SAMPLER_CPU STREQUAL x86_64)
  # The few instructions that matter are told by their bits.
elseif(Zydis_FOUND)
  target_compile_definitions(sampler_runtime_probes_patch PRIVATE
    SAMPLER_ZYDIS_SONAME="$<TARGET_SONAME_FILE_NAME:Zydis::Zydis>")
  target_include_directories(sampler_runtime_probes_patch SYSTEM PRIVATE
    $<TARGET_PROPERTY:Zydis::Zydis,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  message(WARNING "Zydis 4 was not found: SAMPLER_COUNT and its kin will refuse every function")
endif()

# What makes the library a guest in another program. Tests link the layers without it.
add_library(sampler_runtime SHARED libc_strings.cpp library.cpp ${archives})
sampler_configure_target(sampler_runtime)
sampler_runtime_options(sampler_runtime)
target_link_libraries(sampler_runtime PRIVATE sampler_format sampler_elf)
# Before glibc 2.34 these hold functions that we stand in front of, and that a plugin may call later.
target_link_libraries(sampler_runtime PRIVATE -Wl,--no-as-needed,-lrt,-lpthread,-ldl,--as-needed)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/arch/${SAMPLER_CPU}/exports.map)
set_target_properties(sampler_runtime PROPERTIES OUTPUT_NAME sampler LINK_DEPENDS ${exports}
                                                 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(sampler_runtime PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},-Bsymbolic,--gc-sections,--as-needed,--no-undefined
  LINKER:--exclude-libs=ALL,--wrap=_dl_find_object,--wrap=dlopen
  LINKER:-z,now,-z,nodelete,-z,noexecstack
  LINKER:--wrap=malloc,--wrap=realloc,--wrap=free,--wrap=localeconv,--wrap=__tls_get_addr
  LINKER:--wrap=bcmp,--wrap=memchr,--wrap=memcmp,--wrap=memcpy,--wrap=memmove,--wrap=memset
  LINKER:--wrap=strcmp,--wrap=strlen,--wrap=strncmp,--wrap=strnlen)
