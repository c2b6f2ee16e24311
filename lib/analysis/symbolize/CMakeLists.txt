find_library(SAMPLER_LIBDW dw REQUIRED)
find_library(SAMPLER_LIBELF elf REQUIRED)
find_library(SAMPLER_LIBZSTD zstd REQUIRED)
find_package(ZLIB REQUIRED)

sampler_folder_library(sampler_symbolize DEPENDS
  sampler_profile sampler_elf ${SAMPLER_LIBDW} ${SAMPLER_LIBELF} ${SAMPLER_LIBZSTD} ZLIB::ZLIB
  ${CMAKE_DL_LIBS})

# Some releases have no package of Zydis 4. Only `annotate --asm` needs these two here.
find_package(Zydis 4 QUIET)
if(Zydis_FOUND)
  target_link_libraries(sampler_symbolize PRIVATE Zydis::Zydis)
  target_compile_definitions(sampler_symbolize PRIVATE SAMPLER_HAS_ZYDIS)
endif()
find_library(SAMPLER_LIBCAPSTONE capstone)
if(SAMPLER_LIBCAPSTONE)
  target_link_libraries(sampler_symbolize PRIVATE ${SAMPLER_LIBCAPSTONE})
  target_compile_definitions(sampler_symbolize PRIVATE SAMPLER_HAS_CAPSTONE)
endif()
