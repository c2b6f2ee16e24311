sampler_folder_library(sampler_profile DEPENDS
  sampler_format absl::status absl::statusor absl::strings absl::str_format absl::flat_hash_map
  absl::flat_hash_set nlohmann_json::nlohmann_json)
