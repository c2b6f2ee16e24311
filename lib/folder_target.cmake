# Each source folder is one target, and its DEPENDS list says what it may include.

# Applies the project's warnings and include paths to a target, and compiles its C++ files as one
# unit: the library headers take longer to parse than the code that uses them.
function(sampler_configure_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib
                                               ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                           $<$<BOOL:${SAMPLER_WERROR}>:-Werror>)
  # GCC gives this for sound uses of std::optional, differently in each version.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# sampler_folder_library(NAME [PRESET name] [DEPENDS target...]): a static library of this folder's
# sources. lib/compile_presets.cmake says how it is compiled.
function(sampler_folder_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PRESET DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
  sampler_configure_target(${target})
  if(arg_PRESET)
    sampler_use_preset(${target} ${arg_PRESET})
  elseif(target IN_LIST SAMPLER_HOT_LIBRARIES)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  else()
    sampler_use_preset(${target} cold)
  endif()
endfunction()

# Adds every folder below this one that has a CMakeLists.txt.
function(sampler_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Sets `result` to the static libraries that `folder` and the folders below it define.
function(sampler_libraries_below folder result)
  set(libraries "")
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      list(APPEND libraries ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    sampler_libraries_below(${subfolder} more)
    list(APPEND libraries ${more})
  endforeach()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()
