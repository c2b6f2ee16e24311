sampler_add_subfolders()
