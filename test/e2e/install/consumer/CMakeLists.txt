# A project that uses Sampler: fetched if SAMPLER_GIT names a repository, and otherwise installed.
cmake_minimum_required(VERSION 3.22)
project(Consumer C)

if(SAMPLER_GIT)
  include(FetchContent)
  FetchContent_Declare(Sampler GIT_REPOSITORY ${SAMPLER_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Sampler)
else()
  find_package(Sampler 0.1 REQUIRED)
endif()

add_executable(with_header app.c)
target_link_libraries(with_header PRIVATE Sampler::header)

add_executable(with_pragmas app.c)
target_link_libraries(with_pragmas PRIVATE Sampler::header)
sampler_enable_pragmas(with_pragmas)

add_custom_target(profile
  COMMAND ${CMAKE_COMMAND} -E env LD_PRELOAD=$<TARGET_FILE:Sampler::runtime>
          $<TARGET_FILE:with_pragmas>
  COMMAND Sampler::sampler sections)
