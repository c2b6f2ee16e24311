#include "runtime/sys/loader_list.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include "support/catch.h"

namespace sampler::runtime {
namespace {

int CheckObject(dl_phdr_info* info, std::size_t /*size*/, void* checked) {
  CAPTURE(info->dlpi_name);
  Address code = 0;
  Address table = 0;
  for (const Elf64_Phdr& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const Address start = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) table = start;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) code = start;
  }
  CHECK(FindInLoaderList(code).value_or(LoadedObject{}).eh_frame_hdr == table);
  ++*static_cast<int*>(checked);
  return 0;
}

TEST_CASE("The stand-in for _dl_find_object agrees with the loader, as libraries come and go") {
  FindLoaderList();
  int checked = 0;
  dl_iterate_phdr(CheckObject, &checked);
  CHECK(checked >= 3);
  CHECK(!FindInLoaderList(AddressOf(&checked)));

  void* library = dlopen(LIBRESOLV_SO, RTLD_NOW);
  REQUIRE(library != nullptr);
  const Address function = AddressOf(dlsym(library, "inet_net_ntop"));
  CHECK(FindInLoaderList(function));
  dlclose(library);
  NoteLoaderListShrank();
  CHECK(!FindInLoaderList(function));
}

}  // namespace
}  // namespace sampler::runtime
