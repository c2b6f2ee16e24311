# Each folder under unit/ and e2e/ is one Catch2 executable, and each under bench/ one benchmark.
# Its CMakeLists.txt is a few lines:
#
#   sampler_test_program(split SOURCES split.c FLAGS -O2 -fomit-frame-pointer)
#   sampler_test(PROGRAMS split)

find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)
find_program(SAMPLER_GCC gcc REQUIRED)
find_program(SAMPLER_GXX g++ REQUIRED)
find_program(SAMPLER_CLANG clang REQUIRED)
find_program(SAMPLER_CLANGXX clang++ REQUIRED)
set(SAMPLER_CLANG_FLAGS "" CACHE STRING "What makes Clang build for the same system as GCC")
set(SAMPLER_PROGRAM_FLAGS "" CACHE STRING "What both need to build for that system")

if(SAMPLER_CPU STREQUAL aarch64)
  set(SAMPLER_BRANCH_PROTECTION -mbranch-protection=standard)
else()
  set(SAMPLER_BRANCH_PROTECTION -fcf-protection)
endif()

# Before glibc 2.34, these were libraries of their own.
set(SAMPLER_LIBC_PARTS -ldl -lrt -lutil)

set(SAMPLER_TEST_PROGRAM_DIR ${PROJECT_BINARY_DIR}/test/programs)
file(MAKE_DIRECTORY ${SAMPLER_TEST_PROGRAM_DIR})

# A test that can't run prints "SKIPPED: what: why", and exits with this.
set(SAMPLER_SKIP_STATUS 77)

# Not optimising a test halves the time to compile it.
sampler_preset(test OPTIONS -O0 DEPENDS absl::strings Catch2::Catch2
                    HEADERS ${SAMPLER_COMMON_HEADERS} ${PROJECT_SOURCE_DIR}/test/support/catch.h)
target_include_directories(sampler_preset_test PRIVATE ${PROJECT_SOURCE_DIR}/test)

# The unit tests of lib/analysis, which test/sanitize builds a second time.
add_custom_target(analysis_tests)

# What `tools/check --quick` builds. The tests among it have the label "quick".
add_custom_target(quick_tests)

# Makes the command and the library build before `target`.
function(sampler_needs_product target)
  add_dependencies(${target} sampler)
  if(TARGET sampler_runtime)
    add_dependencies(${target} sampler_runtime)
  endif()
endfunction()

# sampler_test([QUICK] [SOURCES file...] [DEPENDS library...] [PROGRAMS program...])
# Builds this folder's *_test.cpp, and any SOURCES, as the target and test unit_<folder> or
# e2e_<folder>. Unit tests are quick; QUICK says that an end-to-end test is too: it takes a few
# seconds, and may run beside another.
function(sampler_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg QUICK "" "SOURCES;DEPENDS;PROGRAMS")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/test ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" target ${folder})
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp ${SAMPLER_CPU}/*_test.cpp)
  add_executable(${target} ${sources} ${arg_SOURCES})
  sampler_configure_target(${target})
  sampler_use_preset(${target} test)
  target_compile_definitions(${target} PRIVATE SAMPLER_CPU="${SAMPLER_CPU}"
    SAMPLER_BRANCH_PROTECTION="${SAMPLER_BRANCH_PROTECTION}")
  target_link_libraries(${target} PRIVATE ${arg_DEPENDS} sampler_test_support sampler_test_main)
  foreach(program IN LISTS arg_PROGRAMS)
    add_dependencies(${target} program_${program})
  endforeach()
  if(folder MATCHES "^unit/")
    set(label unit)
    cmake_path(GET folder FILENAME area)
    if(EXISTS ${PROJECT_SOURCE_DIR}/lib/analysis/${area} OR arg_DEPENDS MATCHES sampler_filter)
      list(APPEND label analysis)
      add_dependencies(analysis_tests ${target})
    endif()
  else()
    set(label e2e)
    sampler_needs_product(${target})
  endif()
  if(arg_QUICK OR unit IN_LIST label)
    list(APPEND label quick)
    add_dependencies(quick_tests ${target})
  endif()
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES LABELS "${label}" TIMEOUT 600
                                            SKIP_RETURN_CODE ${SAMPLER_SKIP_STATUS})
endfunction()

# sampler_test_program(NAME SOURCES file... [COMPILER gcc|clang] [LAUNCHER word...] [FLAGS flag...]
#                      [DEPENDS target-or-file...])
# Builds a program to be profiled, with exactly these flags (default -O2 -g) whatever the build
# type. FLAGS come last, so they may hold -l or -shared. A test finds it by TestProgram("NAME").
function(sampler_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" COMPILER "SOURCES;FLAGS;LAUNCHER;DEPENDS")
  if(NOT arg_FLAGS)
    set(arg_FLAGS -O2 -g)
  endif()
  set(compilers ${SAMPLER_GCC} ${SAMPLER_GXX})
  if(arg_COMPILER STREQUAL clang)
    set(compilers ${SAMPLER_CLANG} ${SAMPLER_CLANGXX})
  endif()
  if(arg_SOURCES MATCHES "\\.cpp")
    list(GET compilers 1 compiler)
    list(APPEND compiler -std=c++20)
  else()
    list(GET compilers 0 compiler)
  endif()
  if(arg_COMPILER STREQUAL clang)
    list(APPEND compiler ${SAMPLER_CLANG_FLAGS})
  endif()
  if(arg_LAUNCHER)  # It is always our own command.
    list(PREPEND arg_LAUNCHER ${CMAKE_CROSSCOMPILING_EMULATOR})
  endif()
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  file(GLOB headers *.h ${PROJECT_SOURCE_DIR}/test/support/programs/*.h
                    ${PROJECT_SOURCE_DIR}/include/sampler/*.h)
  set(program ${SAMPLER_TEST_PROGRAM_DIR}/${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${arg_LAUNCHER} ${compiler} -Wall -Wextra $<$<BOOL:${SAMPLER_WERROR}>:-Werror> -pthread
            ${SAMPLER_PROGRAM_FLAGS}
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/test ${arg_SOURCES}
            -o ${program} ${arg_FLAGS} ${SAMPLER_LIBC_PARTS}
    DEPENDS ${arg_SOURCES} ${headers} ${arg_DEPENDS}
    COMMENT "Building test program ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(program_${name} ALL DEPENDS ${program})
endfunction()

# sampler_benchmark(NAME SOURCES file... [DEPENDS library...] [PROGRAMS program...])
# Builds build/test/bench/NAME_bench (the target bench_NAME), always optimised. ctest doesn't run it.
function(sampler_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS;PROGRAMS")
  set(target bench_${name})
  add_executable(${target} ${arg_SOURCES})
  sampler_configure_target(${target})
  target_compile_options(${target} PRIVATE -O2)
  target_link_libraries(${target} PRIVATE ${arg_DEPENDS} sampler_test_support)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}_bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bench)
  foreach(program IN LISTS arg_PROGRAMS)
    add_dependencies(${target} program_${program})
  endforeach()
  sampler_needs_product(${target})
endfunction()
