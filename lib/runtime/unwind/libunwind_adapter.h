// libunwind, in its remote mode, on our own process.
//
// Its local mode takes the loader's lock and follows pointers blindly, which is what deadlocks and
// crashes other profilers. In remote mode every read goes through us.
#pragma once

#include <optional>
#include <string>

#include "runtime/arch/registers.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/unwinder_lock.h"

namespace sampler::runtime {

// Returns what went wrong, or nothing. Without libunwind, all code counts as having no tables.
std::optional<std::string> LoadLibunwind();

// Whether it gave a wrong answer where the right one is known. It is then not used.
SAMPLER_SIGNAL_SAFE bool LibunwindFailedItsTest();

// Whether the address lies in libunwind's code.
SAMPLER_SIGNAL_SAFE bool IsInLibunwind(Address code);

// Stands in for memory that only exists while a rule is being worked out.
struct ImaginaryMemory {
  bool (*read)(void* state, Address address, Address& value);
  void* state;
};

struct Step {
  enum Outcome { kStepped, kReachedRoot, kNoTable, kFailed };
  Outcome outcome = kFailed;
  Registers caller;
  AddressRange function;
};

// One unw_step. `frame`'s kPc must lie inside the instruction: for a caller, inside its call.
SAMPLER_SIGNAL_SAFE Step StepWithLibunwind(const UnwinderLock& lock, const Registers& frame,
                                           const ImaginaryMemory* imaginary = nullptr);

}  // namespace sampler::runtime
