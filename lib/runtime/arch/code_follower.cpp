#include "runtime/arch/code_follower.h"

#include <algorithm>

namespace sampler::runtime {

Expression Expression::Plus(std::int64_t bytes) const {
  Expression sum = *this;
  const bool overflows = __builtin_add_overflow(offsets[loads], bytes, &sum.offsets[loads]);
  return overflows ? Expression{} : sum;
}

Expression Expression::Loaded() const {
  if (loads + 1U == offsets.size()) return {};
  return {base, static_cast<std::uint8_t>(loads + 1), offsets};
}

std::optional<std::int64_t> Expression::DistanceFrom(const Expression& other) const {
  const std::int64_t distance = std::int64_t{offsets[loads]} - other.offsets[other.loads];
  if (base == kUnknown || other.Plus(distance) != *this) return std::nullopt;
  return distance;
}

std::span<const std::uint8_t> CodeReader::At(Address address) {
  constexpr std::size_t kRoomForAnyInstruction = 16;
  if (!range_.Contains(address) || range_.end - address < kRoomForAnyInstruction) {
    range_ = {address, address + SafeCopy(bytes_.data(), address, bytes_.size())};
  }
  return {&bytes_[address - range_.start], range_.end - address};
}

CodeFollower::CodeFollower(CodeReader& code, Address start, Limits limits)
    : code_(code), limits_(limits) {
  path_.pc = start;
  for (std::uint8_t name = 0; name < kPc; ++name) path_.registers[name].base = name;
}

std::optional<FrameLayout> CodeFollower::NextReturn() {
  while (limits_.instructions-- > 0 && (!path_has_ended_ || TakeOtherPath())) {
    const Outcome outcome = Step();
    path_has_ended_ = outcome != Outcome::kGoesOn;
    if (outcome != Outcome::kReturns) continue;
    if (const std::optional<FrameLayout> layout = LayoutAtReturn()) return layout;
  }
  return std::nullopt;
}

std::optional<FrameLayout> CodeFollower::FrameAt(Address goal) {
  while (path_.pc != goal) {
    const bool has_ended = Step() != Outcome::kGoesOn || !path_.is_sure;
    if (limits_.instructions-- <= 0 || (has_ended && !TakeOtherPath())) return std::nullopt;
  }
  const Expression top = Expression{kSp}.Plus(kBytesPushedByCall);
  const std::optional<std::int64_t> bytes = top.DistanceFrom(path_.registers[kSp]);
  if (!bytes) return std::nullopt;
  const auto bytes_to_first_copy = [&](Register name) -> std::int64_t {
    const std::span stores = std::span(stores_).first(path_.stores);
    const auto copy =
        std::ranges::find(stores, Expression{static_cast<std::uint8_t>(name)}, &Store::value);
    return copy == stores.end() ? 0 : top.DistanceFrom(copy->place).value_or(0);
  };
  FrameLayout layout{Expression{kSp}.Plus(*bytes), bytes_to_first_copy(kFp)};
  if constexpr (kHasLinkRegister) layout.return_bytes = bytes_to_first_copy(kReturnAddressColumn);
  return layout;
}

bool CodeFollower::TakeOtherPath() {
  if (other_count_ == 0) return false;
  --other_count_;
  path_ = other_paths_[newest_other_-- % other_paths_.size()];
  return true;
}

// The way that leads further down comes first: it skips most, and leaves loops.
CodeFollower::Outcome CodeFollower::Branch(Address target, bool is_conditional) {
  auto seen = branches_seen_[path_.pc % branches_seen_.size()];
  if (seen) return Outcome::kEnds;
  seen = true;
  if (is_conditional) {
    Path& other = other_paths_[++newest_other_ % other_paths_.size()] = path_;
    other_count_ = std::min(other_count_ + 1, other_paths_.size());
    other.pc = std::min(target, path_.pc);
    target = std::max(target, path_.pc);
  }
  path_.pc = target;
  return Outcome::kGoesOn;
}

void CodeFollower::Compute(Register name, std::optional<std::int64_t> addend) {
  Expression& value = path_.registers[name];
  if (addend) {
    value = value.Plus(*addend);
  } else if (name == kSp && next_base_ != Expression::kUnknown) {
    value = {next_base_++};  // What is stored relative to it can still be found again.
  } else {
    value = {};
  }
}

Expression CodeFollower::Load(const Expression& place) const {
  for (std::size_t i = path_.stores; i-- > 0;) {
    if (stores_[i].place == place) return stores_[i].value;
  }
  return place.Loaded();
}

void CodeFollower::Save(const Expression& place, const Expression& value) {
  if (place.base == Expression::kUnknown || value.base == Expression::kUnknown) return;
  if (path_.stores < stores_.size()) stores_[path_.stores++] = {place, value};
}

// 0 if the register is untouched. Empty unless it is that, or has been loaded from the frame.
std::optional<std::int64_t> CodeFollower::BytesToSaved(Register name, const Expression& top) const {
  Expression value = path_.registers[name];
  if (value == Expression{static_cast<std::uint8_t>(name)}) return 0;
  if (value.loads == 0 || value.offsets[value.loads] != 0) return std::nullopt;
  --value.loads;
  const std::int64_t bytes = top.DistanceFrom(value).value_or(0);
  if (bytes <= static_cast<std::int64_t>(kBytesPushedByCall)) return std::nullopt;
  return bytes;
}

std::optional<FrameLayout> CodeFollower::LayoutAtReturn() const {
  const Expression& sp = path_.registers[kSp];
  if (sp.base >= kPc) return std::nullopt;
  FrameLayout layout{.top = sp.Plus(kBytesPushedByCall), .is_sure = path_.is_sure};
  if constexpr (kHasLinkRegister) {
    const std::optional<std::int64_t> bytes = BytesToSaved(kReturnAddressColumn, layout.top);
    if (!bytes) return std::nullopt;
    layout.return_bytes = *bytes;
  } else if (Load(sp) != sp.Loaded()) {
    return std::nullopt;  // A return address that the path itself put there is a jump in disguise.
  }
  // Running on from a call that never returns, into the next function, ends one word off.
  if (layout.top.DistanceFrom(path_.sp_at_call).value_or(0) % kCallAlignment != 0)
    layout.is_sure = false;

  const std::optional<std::int64_t> fp_bytes = BytesToSaved(kFp, layout.top);
  if (!fp_bytes) return std::nullopt;
  layout.saved_fp_bytes = *fp_bytes;
  return layout;
}

}  // namespace sampler::runtime
