// How HeapTable follows the host's anonymous mappings. A reservation is known, but has no row until
// the host makes a part of it accessible.
#include <algorithm>

#include "runtime/recording/heap_table.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kBlocksPerRegion = 4;

}  // namespace

// The one that holds the address, or else the next.
HeapTable::Regions::iterator HeapTable::FirstRegionFrom(Address address) {
  const auto next = regions_.upper_bound(address);
  const bool is_inside = next != regions_.begin() && std::prev(next)->second.end > address;
  return is_inside ? std::prev(next) : next;
}

void HeapTable::AddRegion(Address start, Region region) {
  if (start >= region.end || allocator_sites_.contains(region.site)) return;
  if (regions_.size() >= limits_.heap_blocks / kBlocksPerRegion) {
    return notes_.Add("memory-cap-mappings",
                      "The memory cap was reached: some of the program's own mappings are left "
                      "out. Raise SAMPLER_MEMORY to see all.");
  }
  region.block.size = static_cast<std::int64_t>(region.end - start);
  region.block.origin.is_mapping = true;
  if (!region.is_reservation) Begin(region.block);
  regions_.emplace(start, region);
}

void HeapTable::Map(AddressRange pages, const LiveBlock& block, Address site, bool is_reservation) {
  Unmap(pages, block.born);
  AddRegion(pages.start, {pages.end, site, block, is_reservation});
}

void HeapTable::Unmap(AddressRange pages, Nanoseconds time) {
  for (auto entry = FirstRegionFrom(pages.start);
       pages.start < pages.end && entry != regions_.end() && entry->first < pages.end;
       entry = FirstRegionFrom(pages.start)) {
    const Address start = entry->first;
    Region rest = entry->second;
    regions_.erase(entry);
    if (!rest.is_reservation) End(rest.block, time);
    // What is left on either side goes on as a row of its own.
    rest.block.born = std::max(time, ledger_.current_phase().start);
    rest.block.origin.account = ledger_.AccountOf(rest.block.thread);
    rest.block.origin.is_held_over = true;
    AddRegion(pages.end, rest);
    rest.end = pages.start;
    AddRegion(start, rest);
  }
}

void HeapTable::Remap(AddressRange old_pages, AddressRange pages, const LiveBlock& block,
                      Address site) {
  const auto old = FirstRegionFrom(old_pages.start);
  if (old == regions_.end() || old->first > old_pages.start) return Unmap(pages, block.born);
  const bool is_reservation = old->second.is_reservation;
  Unmap(old_pages, block.born);
  Map(pages, block, site, is_reservation);
}

std::vector<AddressRange> HeapTable::PartsOf(AddressRange pages, bool reserved) {
  std::vector<AddressRange> parts;
  for (auto entry = FirstRegionFrom(pages.start);
       entry != regions_.end() && entry->first < pages.end; ++entry) {
    const auto& [start, region] = *entry;
    if (region.is_reservation != reserved) continue;
    parts.push_back({std::max(start, pages.start), std::min(region.end, pages.end)});
  }
  return parts;
}

void HeapTable::AllowAccess(AddressRange pages, const LiveBlock& block, Address site) {
  for (const AddressRange part : PartsOf(pages, /*reserved=*/true)) Map(part, block, site, false);
}

void HeapTable::ForbidAccess(AddressRange pages, Nanoseconds time) {
  for (const AddressRange part : PartsOf(pages, /*reserved=*/false)) {
    Region region = FirstRegionFrom(part.start)->second;
    region.block.born = time;
    Map(part, region.block, region.site, true);
  }
}

// An allocator that is linked into the program maps from there. A block gives its mappings away,
// which would count the heap a second time.
void HeapTable::NoteBlockIn(Address address) {
  const auto around = FirstRegionFrom(address);
  if (around == regions_.end() || around->first > address) return;
  const Address site = around->second.site;
  const Index location = stacks_[around->second.block.origin.stack].location;
  allocator_sites_.insert(site);
  std::erase_if(regions_, [&](const auto& entry) {
    const Region& region = entry.second;
    if (region.site == site && !region.is_reservation) mapped_.Correct(-region.block.bytes());
    return region.site == site;
  });
  std::erase_if(ended_, [&](const HeapRow& row) {
    return row.origin.is_mapping && stacks_[row.origin.stack].location == location;
  });
}

}  // namespace sampler::runtime
