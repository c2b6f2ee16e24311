sampler_folder_library(sampler_launch DEPENDS sampler_cli sampler_profile)
target_include_directories(sampler_launch PUBLIC ${PROJECT_SOURCE_DIR}/tools/sampler)

include(GNUInstallDirs)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE libdir)
target_compile_definitions(sampler_launch PRIVATE SAMPLER_LIBDIR_FROM_BINDIR="${libdir}")
