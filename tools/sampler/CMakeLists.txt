sampler_add_subfolders()

file(GLOB sources CONFIGURE_DEPENDS main.cpp commands/*.cpp compare/*.cpp input/*.cpp output/*.cpp)
add_executable(sampler ${sources})
sampler_configure_target(sampler)
sampler_use_preset(sampler cold)
set_target_properties(sampler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sampler PRIVATE sampler_cli sampler_control sampler_doctor sampler_launch)

# The command is the one place that may use every library outside the runtime.
foreach(folder IN ITEMS analysis pragma elf)
  if(EXISTS ${PROJECT_SOURCE_DIR}/lib/${folder}/CMakeLists.txt)
    sampler_libraries_below(${PROJECT_SOURCE_DIR}/lib/${folder} libraries)
    target_link_libraries(sampler PRIVATE ${libraries})
  endif()
endforeach()
