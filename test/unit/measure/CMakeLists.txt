sampler_test(DEPENDS sampler_html)
