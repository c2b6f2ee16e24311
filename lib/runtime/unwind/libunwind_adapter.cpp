#include "runtime/unwind/libunwind_adapter.h"

#include <dlfcn.h>
#include <libunwind-x86_64.h>

#include "elf/eh_frame_hdr.h"

#define SAMPLER_QUOTE(name) #name
#define SAMPLER_SYMBOL_OF(name) SAMPLER_QUOTE(name)

namespace sampler::runtime {
namespace {

// Linking it would put its _Unwind_* and backtrace ahead of the host's, and its archive is not PIC.
constexpr const char* kLibunwindFile = "libunwind-x86_64.so.8";

struct Libunwind {
  decltype(&unw_init_remote) init_remote;
  decltype(&unw_step) step;
  decltype(&unw_get_reg) get_reg;
  int (*search_unwind_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*, unw_proc_info_t*, int,
                             void*);
  unw_addr_space_t space;
  AddressRange code;
};

constexpr std::size_t kTableBlockBytes = 1024;
constexpr std::size_t kTableBlocks = 8;

constinit Libunwind g_libunwind{};
constinit CachedReader<kTableBlockBytes, kTableBlocks> g_table_reader;  // Under the lock.

// What the accessors get as their last argument.
struct StepState {
  const Registers& frame;
  const ImaginaryMemory* imaginary;
  bool found_table = false;
  AddressRange function;
};

StepState& StateOf(void* argument) { return *static_cast<StepState*>(argument); }

SAMPLER_SIGNAL_SAFE int FindProcedure(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* info,
                                      int needs_rules, void* argument) {
  // Not UNW_ENOINFO, on which libunwind would start to guess.
  constexpr int kNotFound = -UNW_EINVAL;
  const std::optional<LoadedObject> object = FindLoadedObject(pc);
  if (!object) return kNotFound;
  const auto header = SafeRead<elf::EhFrameHeader>(object->eh_frame_hdr);
  if (!header || !header->HasUsualLayout()) return kNotFound;

  unw_dyn_info_t table{};
  table.start_ip = object->range.start;
  table.end_ip = object->range.end;
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.u.rti.segbase = object->eh_frame_hdr;
  table.u.rti.table_data = object->eh_frame_hdr + sizeof *header;
  table.u.rti.table_len = header->count * sizeof(elf::EhFrameTableEntry) / sizeof(unw_word_t);
  if (g_libunwind.search_unwind_table(space, pc, &table, info, needs_rules, argument) < 0) {
    return kNotFound;
  }
  StateOf(argument).found_table = true;
  StateOf(argument).function = {info->start_ip, info->end_ip};
  return 0;
}

SAMPLER_SIGNAL_SAFE int AccessMemory(unw_addr_space_t, unw_word_t address, unw_word_t* value,
                                     int is_write, void* argument) {
  if (is_write != 0) return -UNW_EINVAL;
  const ImaginaryMemory* imaginary = StateOf(argument).imaginary;
  if (imaginary != nullptr && imaginary->read(imaginary->state, address, *value)) return 0;
  return g_table_reader.ReadWord(address, *value) ? 0 : -UNW_EINVAL;
}

SAMPLER_SIGNAL_SAFE int AccessRegister(unw_addr_space_t, unw_regnum_t number, unw_word_t* value,
                                       int is_write, void* argument) {
  const Registers& frame = StateOf(argument).frame;
  const auto name = static_cast<Register>(number);
  if (is_write != 0 || name >= kRegisterCount || !frame.Knows(name)) return -UNW_EBADREG;
  *value = frame.Get(name);
  return 0;
}

unw_accessors_t MakeAccessors() {
  unw_accessors_t accessors{};
  accessors.find_proc_info = FindProcedure;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) {
    return -static_cast<int>(UNW_ENOINFO);
  };
  accessors.access_mem = AccessMemory;
  accessors.access_reg = AccessRegister;
  return accessors;
}

template <typename Function>
bool FindSymbol(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

}  // namespace

std::optional<std::string> LoadLibunwind() {
  void* library = dlopen(kLibunwindFile, RTLD_LOCAL | RTLD_NOW);
  Libunwind found{};
  decltype(&unw_create_addr_space) create_space = nullptr;
  decltype(&unw_set_caching_policy) set_caching = nullptr;
  const bool complete =
      library != nullptr &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(unw_create_addr_space), create_space) &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(unw_set_caching_policy), set_caching) &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(unw_init_remote), found.init_remote) &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(unw_step), found.step) &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(unw_get_reg), found.get_reg) &&
      FindSymbol(library, SAMPLER_SYMBOL_OF(UNW_OBJ(dwarf_search_unwind_table)),
                 found.search_unwind_table);
  if (!complete) return dlerror();

  // Setting the policy also makes libunwind initialise itself, which it must not do in a handler.
  t_inside_libunwind = true;
  unw_accessors_t accessors = MakeAccessors();
  found.space = create_space(&accessors, 0);
  if (found.space != nullptr) set_caching(found.space, UNW_CACHE_NONE);
  t_inside_libunwind = false;
  if (found.space == nullptr) return "out of memory";

  found.code = FindLoadedObject(AddressOf(found.step)).value_or(LoadedObject{}).range;
  g_libunwind = found;
  return std::nullopt;
}

bool IsInLibunwind(Address code) { return g_libunwind.code.Contains(code); }

Step StepWithLibunwind(const UnwinderLock& /*lock*/, const Registers& frame,
                       const ImaginaryMemory* imaginary) {
  if (g_libunwind.space == nullptr) return {Step::kNoTable};
  g_table_reader.Forget();
  StepState state{frame, imaginary};
  unw_cursor_t cursor;
  if (g_libunwind.init_remote(&cursor, g_libunwind.space, &state) != 0) return {Step::kFailed};
  const int result = g_libunwind.step(&cursor);
  if (!state.found_table) return {Step::kNoTable};
  if (result <= 0) return {result == 0 ? Step::kReachedRoot : Step::kFailed, {}, state.function};

  Step step{Step::kStepped, {}, state.function};
  for (const Register name : {kRip, kRsp, kRbp, kRbx, kR12, kR13, kR14, kR15}) {
    unw_word_t value = 0;
    if (g_libunwind.get_reg(&cursor, static_cast<int>(name), &value) == 0)
      step.caller.Set(name, value);
  }
  return step;
}

}  // namespace sampler::runtime
