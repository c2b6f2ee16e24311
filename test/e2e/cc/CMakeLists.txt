sampler_test_program(libmark_printer.so SOURCES mark_printer.c FLAGS -shared -fPIC)
sampler_test(PROGRAMS libmark_printer.so)
