sampler_test(DEPENDS sampler_report)
