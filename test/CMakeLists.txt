include(test_targets.cmake)
sampler_add_subfolders()
