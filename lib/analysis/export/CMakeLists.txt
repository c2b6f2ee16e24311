find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)

sampler_folder_library(sampler_export DEPENDS sampler_drilldown sampler_profile sampler_view ZLIB::ZLIB)
target_include_directories(sampler_export SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
