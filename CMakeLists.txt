cmake_minimum_required(VERSION 3.22)
project(Sampler VERSION 0.1.0 LANGUAGES C CXX ASM)

include(lib/cpu.cmake)

option(SAMPLER_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(SAMPLER_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Where tools/install-packages unpacks headers whose package would displace another.
list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.cache/packages/usr)

find_package(absl REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

include(lib/compile_presets.cmake)
include(lib/folder_target.cmake)

add_subdirectory(lib)
add_subdirectory(tools/sampler)
add_subdirectory(tools/package)

if(SAMPLER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
