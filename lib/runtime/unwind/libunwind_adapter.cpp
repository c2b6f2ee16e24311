#include "runtime/unwind/libunwind_adapter.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <climits>

#include "elf/eh_frame_hdr.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/signing_rules.h"

#include SAMPLER_LIBUNWIND_HEADER

#define SAMPLER_QUOTE(name) #name
#define SAMPLER_SYMBOL_OF(name) SAMPLER_QUOTE(name)

namespace sampler::runtime {
namespace {

// Linking it would put its _Unwind_* and backtrace ahead of the host's, and its archive is not PIC.
// The tarball has a copy whose file and symbols are renamed, so that no host can meet it.
constexpr const char* kOwnLibunwindFile = "/sampler/libsampler-unwind-" SAMPLER_LIBUNWIND_CPU ".so";
constexpr const char* kOwnLibunwindPrefix = "sampler";
constexpr const char* kSystemLibunwindFile = "libunwind-" SAMPLER_LIBUNWIND_CPU ".so.8";

// Versions of libunwind share that name, but not their structures. This is unw_dyn_info_t, in
// which 1.6 to 1.8 have one more word before the table than the versions on either side.
struct TableDescription {
  void* next;
  void* previous;
  Address start;
  Address end;
  Address global_pointer;
  std::int32_t format;
  std::int32_t padding;
  std::array<Address, sizeof(unw_dyn_info_t::u) / sizeof(Address) + 1> rest;
};
constexpr std::size_t kWordsBeforeTable[] = {1, 0};

// Later versions read more accessors than our headers may know of.
struct PaddedAccessors {
  unw_accessors_t known;
  std::array<void*, sizeof(unw_accessors_t) / sizeof(void*)> later;
};

enum class Trust { kUntested, kPassed, kFailed };

struct Libunwind {
  decltype(&unw_init_remote) init_remote;
  decltype(&unw_step) step;
  decltype(&unw_get_reg) get_reg;
  int (*search_unwind_table)(unw_addr_space_t, unw_word_t, TableDescription*, unw_proc_info_t*, int,
                             void*);
  unw_addr_space_t space;
  AddressRange code;
  AddressRange local_code;  // Its other half, which a host may use.
  std::size_t words_before_table;
};

constexpr std::size_t kTableBlockBytes = 1024;
constexpr std::size_t kTableBlocks = 8;

constinit Libunwind g_libunwind{};
constinit std::atomic<Trust> g_libunwind_trust{Trust::kUntested};
constinit CachedReader<kTableBlockBytes, kTableBlocks> g_table_reader;  // Under the lock.

// What the accessors get as their last argument.
struct StepState {
  const Registers& frame;
  const ImaginaryMemory* imaginary;
  bool found_table = false;
  bool lacked_value = false;  // On aarch64, libunwind then guesses.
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

  TableDescription table{.start = object->range.start,
                         .end = object->range.end,
                         .format = UNW_INFO_FORMAT_REMOTE_TABLE};
  const unw_dyn_remote_table_info_t place{
      .segbase = object->eh_frame_hdr,
      .table_len = header->count * sizeof(elf::EhFrameTableEntry) / sizeof(unw_word_t),
      .table_data = object->eh_frame_hdr + sizeof *header};
  std::memcpy(&table.rest[g_libunwind.words_before_table], &place, sizeof place);
  if (g_libunwind.search_unwind_table(space, pc, &table, info, needs_rules, argument) < 0) {
    return kNotFound;
  }
  if (kHasLinkRegister && needs_rules != 0) HideSigningRules(info->unwind_info);
  StateOf(argument).found_table = true;
  StateOf(argument).function = {info->start_ip, info->end_ip};
  return 0;
}

SAMPLER_SIGNAL_SAFE int AccessMemory(unw_addr_space_t, unw_word_t address, unw_word_t* value,
                                     int is_write, void* argument) {
  if (is_write != 0) return -UNW_EINVAL;
  const ImaginaryMemory* imaginary = StateOf(argument).imaginary;
  if (imaginary != nullptr && imaginary->read(imaginary->state, address, *value)) return 0;
  if (g_table_reader.ReadWord(address, *value)) return 0;
  StateOf(argument).lacked_value = true;
  return -UNW_EINVAL;
}

SAMPLER_SIGNAL_SAFE int AccessRegister(unw_addr_space_t, unw_regnum_t number, unw_word_t* value,
                                       int is_write, void* argument) {
  const Registers& frame = StateOf(argument).frame;
  const auto name = static_cast<Register>(number);
  if (is_write != 0 || name >= kRegisterCount || !frame.Knows(name)) {
    StateOf(argument).lacked_value = true;
    return -UNW_EBADREG;
  }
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
  // On aarch64, 1.8 asks for this when it begins to guess.
  accessors.get_proc_name = [](unw_addr_space_t, unw_word_t, char*, std::size_t, unw_word_t*,
                               void*) { return -static_cast<int>(UNW_ENOINFO); };
  accessors.access_fpreg = [](unw_addr_space_t, unw_regnum_t, unw_fpreg_t*, int, void*) {
    return -static_cast<int>(UNW_EBADREG);
  };
  accessors.access_mem = AccessMemory;
  accessors.access_reg = AccessRegister;
  return accessors;
}

template <typename Function>
bool FindSymbol(void* library, const std::string& name, Function& function) {
  function = reinterpret_cast<Function>(FindOptionalSymbol(library, name.c_str()));
  return function != nullptr;
}

void* OpenOwnLibunwind() {
  std::array<char, PATH_MAX> own_path{};
  CopyLoadedPath(FindLoadedObject(AddressOf(&g_libunwind)).value_or(LoadedObject{}), own_path);
  std::array<char, PATH_MAX> real_path{};
  if (realpath(own_path.data(), real_path.data()) == nullptr) return nullptr;
  std::string path = real_path.data();
  path.replace(path.rfind('/'), std::string::npos, kOwnLibunwindFile);
  if (Syscall(SYS_faccessat, AT_FDCWD, path.c_str(), F_OK) != 0) return nullptr;
  return dlopen(path.c_str(), RTLD_LOCAL | RTLD_NOW);
}

AddressRange CodeAround(Address function) {
  return FindLoadedObject(function).value_or(LoadedObject{}).range;
}

SAMPLER_SIGNAL_SAFE Step TakeStep(const Registers& frame, const ImaginaryMemory* imaginary) {
  g_table_reader.Forget();
  StepState state{frame, imaginary};
  unw_cursor_t cursor;
  if (g_libunwind.init_remote(&cursor, g_libunwind.space, &state) != 0) return {Step::kFailed};
  const int result = g_libunwind.step(&cursor);
  if (!state.found_table) return {Step::kNoTable};
  if (kHasLinkRegister && state.lacked_value) return {Step::kFailed, {}, state.function};
  if (result <= 0) return {result == 0 ? Step::kReachedRoot : Step::kFailed, {}, state.function};

  Step step{Step::kStepped, {}, state.function};
  unw_word_t value = 0;
  if (g_libunwind.get_reg(&cursor, kReturnAddressColumn, &value) == 0) step.caller.Set(kPc, value);
  for (const Register name : kRegistersKeptByCalls) {
    if (g_libunwind.get_reg(&cursor, static_cast<int>(name), &value) == 0)
      step.caller.Set(name, value);
  }
  return step;
}

// Leaves a function at its first instruction, where the answer is known.
bool StepsAsExpected() {
  const Address return_address = AddressOf(AccessMemory);
  Registers frame;
  for (unsigned name = 0; name < kRegisterCount; ++name) frame.Set(Register{name}, 1);
  frame.Set(kReturnAddressColumn, return_address);
  frame.Set(kPc, AddressOf(AccessRegister));
  frame.Set(kSp, AddressOf(&return_address));
  const Step step = TakeStep(frame, nullptr);
  return step.outcome == Step::kStepped && step.function.start == AddressOf(AccessRegister) &&
         step.caller.Get(kPc) == return_address &&
         step.caller.Get(kSp) == AddressOf(&return_address) + kBytesPushedByCall;
}

// Before the first step, so that a process without samples doesn't pay for it.
Trust TestLibunwind() {
  for (const std::size_t words : kWordsBeforeTable) {
    g_libunwind.words_before_table = words;
    if (StepsAsExpected()) return Trust::kPassed;
  }
  return Trust::kFailed;
}

}  // namespace

std::optional<std::string> LoadLibunwind() {
  void* library = OpenOwnLibunwind();
  const std::string prefix = library != nullptr ? kOwnLibunwindPrefix : "";
  if (library == nullptr) library = dlopen(kSystemLibunwindFile, RTLD_LOCAL | RTLD_NOW);
  if (library == nullptr) return dlerror();

  Libunwind found{};
  decltype(&unw_create_addr_space) create_space = nullptr;
  decltype(&unw_set_caching_policy) set_caching = nullptr;
  const auto find = [&](const char* name, auto& function) {
    return FindSymbol(library, prefix + name, function) || FindSymbol(library, name, function);
  };
  const bool complete =
      find(SAMPLER_SYMBOL_OF(unw_create_addr_space), create_space) &&
      find(SAMPLER_SYMBOL_OF(unw_set_caching_policy), set_caching) &&
      find(SAMPLER_SYMBOL_OF(unw_init_remote), found.init_remote) &&
      find(SAMPLER_SYMBOL_OF(unw_step), found.step) &&
      find(SAMPLER_SYMBOL_OF(unw_get_reg), found.get_reg) &&
      find(SAMPLER_SYMBOL_OF(UNW_OBJ(dwarf_search_unwind_table)), found.search_unwind_table);
  if (!complete) return "this version of libunwind lacks a function that is needed";

  // Setting the policy also makes libunwind initialise itself, which it must not do in a handler.
  t_inside_libunwind = true;
  PaddedAccessors accessors{MakeAccessors()};
  found.space = create_space(&accessors.known, 0);
  if (found.space != nullptr) set_caching(found.space, UNW_CACHE_NONE);
  t_inside_libunwind = false;
  if (found.space == nullptr) return "out of memory";

  found.code = CodeAround(AddressOf(found.step));
  void* local_step = nullptr;
  if (find("_UL" SAMPLER_LIBUNWIND_CPU "_step", local_step))
    found.local_code = CodeAround(AddressOf(local_step));
  g_libunwind = found;
  return std::nullopt;
}

bool IsInLibunwind(Address code) {
  return g_libunwind.code.Contains(code) || g_libunwind.local_code.Contains(code);
}

bool LibunwindFailedItsTest() { return g_libunwind_trust == Trust::kFailed; }

Step StepWithLibunwind(const UnwinderLock& /*lock*/, const Registers& frame,
                       const ImaginaryMemory* imaginary) {
  if (g_libunwind.space == nullptr) return {Step::kNoTable};
  if (g_libunwind_trust == Trust::kUntested) g_libunwind_trust = TestLibunwind();
  return LibunwindFailedItsTest() ? Step{Step::kNoTable} : TakeStep(frame, imaginary);
}

}  // namespace sampler::runtime
