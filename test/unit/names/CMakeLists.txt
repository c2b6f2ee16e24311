sampler_test(DEPENDS sampler_elf)
