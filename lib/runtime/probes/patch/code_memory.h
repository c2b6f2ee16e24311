// Memory for new code, and changes to existing code.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/module_code.h"

namespace sampler::runtime {

// Maps writable memory that a jump connects with `module`, or with much of a huge one.
std::optional<AddressRange> MapNear(const ModuleCode& module, std::size_t size);

// Maps `size` writable bytes that start anywhere in `window`, and returns their address.
std::optional<Address> MapStartingIn(AddressRange window, std::size_t size);

// Both work on the whole pages around `range`.
bool Protect(AddressRange range, int protection);
void Unmap(AddressRange range);

// Copies `code` to its writable address. A jump goes in with one store, so that a running thread
// fetches either the old instruction or the new one.
void Install(const CodeBuffer& code);

}  // namespace sampler::runtime
