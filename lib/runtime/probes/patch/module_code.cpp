#include "runtime/probes/patch/module_code.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "elf/eh_frame_hdr.h"
#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/landing_pads.h"

namespace sampler::runtime {
namespace {

int ProtectionOf(const ElfW(Phdr) & header, int guard) {
  return PROT_READ | ((header.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
         ((header.p_flags & PF_X) != 0 ? PROT_EXEC | guard : 0);
}

}  // namespace

ModuleCode::ModuleCode(Address bias, std::span<const ElfW(Phdr)> headers,
                       std::vector<Address> symbols)
    : starts_(std::move(symbols)) {
  const int guard = GuardOfCode(bias, headers);
  for (const ElfW(Phdr) & header : headers) {
    const Address start = bias + header.p_vaddr;
    if (header.p_type == PT_GNU_EH_FRAME) AddUnwindTableStarts(start);
    if (header.p_type == PT_LOAD && (header.p_flags & PF_R) != 0) {
      segments_.push_back({{start, start + header.p_memsz}, ProtectionOf(header, guard)});
    }
  }
  std::sort(starts_.begin(), starts_.end());
}

void ModuleCode::AddUnwindTableStarts(Address header) {
  const auto table = ReadCode<elf::EhFrameHeader>(header);
  if (!table.HasUsualLayout()) return;
  const auto* first = reinterpret_cast<const elf::EhFrameTableEntry*>(header + sizeof table);
  for (const elf::EhFrameTableEntry& entry : std::span(first, table.count)) {
    starts_.push_back(header + entry.function);
  }
}

const ModuleCode::Segment* ModuleCode::SegmentAt(Address address) const {
  for (const Segment& segment : segments_) {
    if (segment.range.Contains(address)) return &segment;
  }
  return nullptr;
}

bool ModuleCode::IsCode(Address address) const {
  const Segment* segment = SegmentAt(address);
  return segment != nullptr && (segment->protection & PROT_EXEC) != 0;
}

bool ModuleCode::IsFunctionStart(Address address) const {
  return IsCode(address) && std::binary_search(starts_.begin(), starts_.end(), address);
}

AddressRange ModuleCode::PieceAt(Address address) const {
  if (!IsCode(address)) return {address, address};
  AddressRange piece = SegmentAt(address)->range;
  const auto next = std::upper_bound(starts_.begin(), starts_.end(), address);
  if (next != starts_.end()) piece.end = std::min(piece.end, *next);
  if (next != starts_.begin()) piece.start = std::max(piece.start, *(next - 1));
  return piece;
}

void ModuleCode::ForEachPossibleFarBranch(const FarBranchVisitor& visit) const {
  for (const Segment& segment : segments_) {
    if ((segment.protection & PROT_EXEC) == 0) continue;
    FindFarBranches(segment.range, [&](FarBranch kind, Address source, Address target) {
      if (IsCode(target)) visit(kind, source, target);
    });
  }
}

}  // namespace sampler::runtime
