find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)

sampler_folder_library(sampler_export DEPENDS sampler_code_views sampler_profile sampler_render ZLIB::ZLIB)
target_include_directories(sampler_export SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
