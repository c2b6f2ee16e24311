find_library(SAMPLER_LIBDW dw REQUIRED)
find_library(SAMPLER_LIBELF elf REQUIRED)
find_package(ZLIB REQUIRED)

sampler_folder_library(sampler_symbolize DEPENDS
  sampler_profile sampler_elf ${SAMPLER_LIBDW} ${SAMPLER_LIBELF} ZLIB::ZLIB)

# Some releases have no package of Zydis. Only `annotate --asm` needs it here.
find_library(SAMPLER_LIBZYDIS Zydis)
if(SAMPLER_LIBZYDIS)
  target_link_libraries(sampler_symbolize PRIVATE ${SAMPLER_LIBZYDIS})
  target_compile_definitions(sampler_symbolize PRIVATE SAMPLER_HAS_ZYDIS)
endif()
