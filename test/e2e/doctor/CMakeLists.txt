sampler_test_program(doctor_confined SOURCES confined.c)
sampler_test(PROGRAMS doctor_confined)
