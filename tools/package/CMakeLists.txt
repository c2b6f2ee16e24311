# What other projects and `cmake --install` get. Nothing installed holds an absolute path, so the
# tree may be moved.

add_library(sampler_header INTERFACE)
target_include_directories(sampler_header INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# The same names after FetchContent as after find_package.
set_target_properties(sampler_header PROPERTIES EXPORT_NAME header)
set_target_properties(sampler_runtime PROPERTIES EXPORT_NAME runtime)
add_library(Sampler::header ALIAS sampler_header)
add_library(Sampler::runtime ALIAS sampler_runtime)
add_executable(Sampler::sampler ALIAS sampler)
include(SamplerPragmas.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS sampler sampler_runtime sampler_header EXPORT SamplerTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sampler TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/docs/profile.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/sampler)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sampler)
install(FILES completion.bash RENAME sampler
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_custom_command(
  OUTPUT sampler.1
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-page sampler.1 ${CMAKE_CROSSCOMPILING_EMULATOR}
          $<TARGET_FILE:sampler>
  DEPENDS sampler man-page
  VERBATIM)
add_custom_target(sampler_man_page ALL DEPENDS sampler.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sampler.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sampler)
write_basic_package_version_file(SamplerConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT SamplerTargets NAMESPACE Sampler:: DESTINATION ${cmake_folder})
install(FILES SamplerConfig.cmake SamplerPragmas.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/SamplerConfigVersion.cmake DESTINATION ${cmake_folder})

foreach(folder IN ITEMS BINDIR INCLUDEDIR LIBDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${folder}
             BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_${folder})
endforeach()
configure_file(sampler.pc.in sampler.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sampler.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(packages.cmake)
