find_package(CLI11 REQUIRED)

sampler_folder_library(sampler_cli DEPENDS sampler_render)
target_link_libraries(sampler_cli PRIVATE CLI11::CLI11)
target_include_directories(sampler_cli PUBLIC ${PROJECT_SOURCE_DIR}/tools/sampler)
