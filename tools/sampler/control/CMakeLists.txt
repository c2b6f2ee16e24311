sampler_folder_library(sampler_control DEPENDS sampler_merge sampler_profile nlohmann_json::nlohmann_json)
target_include_directories(sampler_control PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
