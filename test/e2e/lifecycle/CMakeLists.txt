sampler_test_program(endings SOURCES endings.c)
sampler_test_program(family SOURCES family.c)
sampler_test_program(churn SOURCES churn.c)
sampler_test(PROGRAMS endings family churn)
