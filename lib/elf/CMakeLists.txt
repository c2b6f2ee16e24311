# The demanglers of GCC and binutils, whose licence allows linking them with anything.
find_library(SAMPLER_LIBIBERTY libiberty.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)

sampler_folder_library(sampler_elf DEPENDS sampler_base ${SAMPLER_LIBIBERTY})
set_target_properties(sampler_elf PROPERTIES POSITION_INDEPENDENT_CODE ON)
