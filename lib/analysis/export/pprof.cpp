// pprof's gzipped protocol buffer. Each string, function and location is written when first used.
#include <absl/container/flat_hash_map.h>
#include <absl/numeric/int128.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <protozero/pbf_builder.hpp>
#include <tuple>

#include "analysis/export/export.h"
#include "analysis/export/gzip.h"
#include "analysis/export/pprof_fields.h"
#include "analysis/export/rows.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/names.h"
#include "base/units.h"

namespace sampler::pprof {
namespace {

// A nested message, built apart because its strings and functions go to the outer one meanwhile.
template <typename Field>
struct Message {
  std::string bytes;
  protozero::pbf_builder<Field> fields{bytes};
};

// The number of samples, then the weight by each sample type.
using Values = std::vector<std::int64_t>;

std::vector<SampleType> SampleTypesOf(const Measure& measure) {
  std::vector<SampleType> types(measure.sample_types.begin(), measure.sample_types.end());
  if (!types.empty()) return types;
  for (const Measure* member : FamilyOf(measure)) {
    types.push_back({member->name, member->unit, member->weigh});
  }
  return types;
}

// pprof has no timeline, so rows that differ only in their time are one sample.
struct ByStackAndLabels {
  static auto Key(const Sample& row) {
    return std::tie(row.stack, row.thread, row.phase, row.state, row.core, row.wait,
                    row.section_set);
  }
  bool operator()(const Sample& left, const Sample& right) const { return Key(left) < Key(right); }
};

class Writer {
 public:
  Writer(const Profile& profile, const Measure& measure)
      : profile_(profile),
        measure_(measure),
        types_(SampleTypesOf(measure)),
        location_ids_(profile.stacks.size()) {}

  std::string Write() && {
    StringId("");  // String 0 must be the empty one.
    if (counts_samples()) WriteValueType(ProfileField::kSampleType, "samples", "count");
    for (const SampleType& type : types_) {
      WriteValueType(ProfileField::kSampleType, type.name, type.unit->name);
    }
    const SampleType& chosen = *std::ranges::find(types_, measure_.weigh, &SampleType::weigh);
    out_.fields.add_int64(ProfileField::kDefaultSampleType, StringId(chosen.name));
    WriteRun();
    WriteMappings();
    for (const auto& [row, values] : SumRows()) WriteSample(row, values);
    return std::move(out_.bytes);
  }

 private:
  // Readers know a heap profile by its having just the usual types.
  bool counts_samples() const { return measure_.sample_types.empty(); }

  std::map<Sample, Values, ByStackAndLabels> SumRows() const {
    std::map<Sample, Values, ByStackAndLabels> sums;
    for (std::size_t index = 0; index < types_.size(); ++index) {
      types_[index].weigh(profile_, [&](const Sample& where, Weight weight) {
        Values& values = sums.try_emplace(where, 1 + types_.size()).first->second;
        if (types_[index].weigh == measure_.weigh) values[0] += where.count;
        values[1 + index] += weight;
      });
    }
    return sums;
  }

  std::int64_t StringId(std::string_view text) {
    const auto [entry, is_new] = string_ids_.try_emplace(std::string(text), string_ids_.size());
    // pprof prints strings to the terminal as they are.
    if (is_new) out_.fields.add_string(ProfileField::kStringTable, Printable(text));
    return entry->second;
  }

  void WriteValueType(ProfileField field, std::string_view type, std::string_view unit) {
    Message<ValueTypeField> message;
    message.fields.add_int64(ValueTypeField::kType, StringId(type));
    message.fields.add_int64(ValueTypeField::kUnit, StringId(unit));
    out_.fields.add_message(field, message.bytes);
  }

  void WriteRun() {
    if (profile_.phases.empty()) return;
    const std::vector<Nanoseconds> offsets = OffsetsInProfile(profile_);
    Nanoseconds start_ns = std::numeric_limits<Nanoseconds>::max();
    Nanoseconds end_ns = 0;
    for (const Phase& phase : profile_.phases) {
      start_ns = std::min(start_ns, offsets[phase.process] + phase.start_ns);
      end_ns = std::max(end_ns, offsets[phase.process] + phase.end_ns);
    }
    const Process& first = profile_.processes.front();
    const absl::int128 start_unix_ns =
        absl::int128(first.start_unix_us) * base::kNsPerUs - offsets.front() + start_ns;
    // The field ends in the year 2262, and is optional.
    if (start_unix_ns <= std::numeric_limits<Nanoseconds>::max()) {
      out_.fields.add_int64(ProfileField::kTimeNanos, static_cast<Nanoseconds>(start_unix_ns));
    }
    out_.fields.add_int64(ProfileField::kDurationNanos, end_ns - start_ns);
    out_.fields.add_int64(ProfileField::kComment, StringId(exporting::CommandOf(profile_)));
    if (!counts_samples()) {
      WriteValueType(ProfileField::kPeriodType, "space", kBytes.name);
      out_.fields.add_int64(ProfileField::kPeriod, first.heap_every_bytes);
    }
    if (measure_.unit != &kTime) return;
    WriteValueType(ProfileField::kPeriodType, types_.front().name, kTime.name);
    if (first.rate_hz > 0) {
      out_.fields.add_int64(ProfileField::kPeriod,
                            std::llround(base::kNsPerSecond / first.rate_hz));
    }
  }

  void WriteMappings() {
    std::vector<Index> modules(profile_.modules.size());
    std::iota(modules.begin(), modules.end(), 0);
    // pprof takes the first mapping for the program.
    std::stable_partition(modules.begin(), modules.end(),
                          [&](Index index) { return profile_.modules[index].is_program; });
    for (const Index index : modules) {
      const Module& module = profile_.modules[index];
      Message<MappingField> message;
      // Parca wants them numbered in their order.
      mapping_ids_.emplace(index, mapping_ids_.size() + 1);
      message.fields.add_uint64(MappingField::kId, mapping_ids_[index]);
      // A mapping of the whole address space tells pprof that addresses are those of the file.
      message.fields.add_uint64(MappingField::kMemoryLimit,
                                std::numeric_limits<std::uint64_t>::max());
      message.fields.add_int64(MappingField::kFilename, StringId(exporting::PathOf(module)));
      message.fields.add_int64(MappingField::kBuildId, StringId(module.build_id));
      // These keep pprof from replacing our names by its own guesses.
      for (const MappingField field :
           {MappingField::kHasFunctions, MappingField::kHasFilenames, MappingField::kHasLineNumbers,
            MappingField::kHasInlineFrames}) {
        message.fields.add_bool(field, true);
      }
      out_.fields.add_message(ProfileField::kMapping, message.bytes);
    }
  }

  std::uint64_t FunctionId(const Location& location) {
    const auto [entry, is_new] =
        function_ids_.try_emplace({location.function, location.file}, function_ids_.size() + 1);
    if (!is_new) return entry->second;
    const Function& function = profile_.functions[location.function];
    Message<FunctionField> message;
    message.fields.add_uint64(FunctionField::kId, entry->second);
    message.fields.add_int64(FunctionField::kName, StringId(function.name));
    message.fields.add_int64(FunctionField::kSystemName, StringId(function.symbol));
    if (location.file != kNone) {
      message.fields.add_int64(FunctionField::kFilename,
                               StringId(profile_.files[location.file].path));
    }
    out_.fields.add_message(ProfileField::kFunction, message.bytes);
    return entry->second;
  }

  // One pprof location is an address with all the functions inlined there, innermost first.
  std::uint64_t LocationId(const std::vector<Index>& chain) {
    const auto [entry, is_new] = chain_ids_.try_emplace(chain, chain_ids_.size() + 1);
    if (!is_new) return entry->second;
    const Location& host = profile_.locations[chain.back()];
    Message<LocationField> message;
    message.fields.add_uint64(LocationField::kId, entry->second);
    if (const Index module = profile_.functions[host.function].module; module != kNone) {
      message.fields.add_uint64(LocationField::kMappingId, mapping_ids_[module]);
    }
    message.fields.add_uint64(LocationField::kAddress, profile_.locations[chain.front()].offset);
    for (const Index index : chain) {
      Message<LineField> line;
      line.fields.add_uint64(LineField::kFunctionId, FunctionId(profile_.locations[index]));
      line.fields.add_int64(LineField::kLine, profile_.locations[index].line);
      message.fields.add_message(LocationField::kLine, line.bytes);
    }
    out_.fields.add_message(ProfileField::kLocation, message.bytes);
    return entry->second;
  }

  std::vector<std::uint64_t> LocationIds(Ref<Stack> stack) {
    std::vector<std::uint64_t> ids;
    std::vector<Index> chain;
    while (stack != kNone) {
      std::uint64_t& id = location_ids_[stack];
      chain.clear();
      do {
        chain.push_back(profile_.stacks[stack].location);
        stack = profile_.stacks[stack].parent;
      } while (stack != kNone && profile_.locations[chain.back()].inlined);
      if (id == 0) id = LocationId(chain);
      ids.push_back(id);
    }
    return ids;
  }

  // All are strings, since pprof drops a label whose number is 0.
  std::vector<std::pair<std::string_view, std::string>> LabelsOf(const Sample& row) const {
    const Thread& thread = profile_.threads[row.thread];
    const Process& process = profile_.processes[thread.process];
    std::vector<std::pair<std::string_view, std::string>> labels = {
        {"thread", thread.name},
        {"tid", absl::StrCat(thread.tid)},
        {"pid", absl::StrCat(process.pid)},
        {"phase", absl::StrCat(profile_.phases[row.phase].number)},
        {"state", std::string(ThreadStateName(row.state))}};
    if (process.rank) labels.emplace_back("rank", absl::StrCat(*process.rank));
    if (row.core != kNone) labels.emplace_back("core", absl::StrCat(row.core));
    if (row.wait != kNone) labels.emplace_back("wait", profile_.waits[row.wait].reason);
    if (row.section_set != kNone) {
      for (const Ref<Section> section : profile_.section_sets[row.section_set]) {
        labels.emplace_back("section", profile_.sections[section].name);
      }
    }
    return labels;
  }

  void WriteSample(const Sample& row, const Values& values) {
    Message<SampleField> message;
    const std::vector<std::uint64_t> ids = LocationIds(row.stack);
    message.fields.add_packed_uint64(SampleField::kLocationId, ids.begin(), ids.end());
    message.fields.add_packed_int64(SampleField::kValue,
                                    values.begin() + (counts_samples() ? 0 : 1), values.end());
    for (const auto& [key, text] : LabelsOf(row)) {
      Message<LabelField> label;
      label.fields.add_int64(LabelField::kKey, StringId(key));
      label.fields.add_int64(LabelField::kString, StringId(text));
      message.fields.add_message(SampleField::kLabel, label.bytes);
    }
    out_.fields.add_message(ProfileField::kSample, message.bytes);
  }

  const Profile& profile_;
  const Measure& measure_;
  std::vector<SampleType> types_;
  Message<ProfileField> out_;
  absl::flat_hash_map<std::string, std::int64_t> string_ids_;
  absl::flat_hash_map<Index, std::uint64_t> mapping_ids_;
  absl::flat_hash_map<std::pair<Index, Index>, std::uint64_t> function_ids_;
  absl::flat_hash_map<std::vector<Index>, std::uint64_t> chain_ids_;
  std::vector<std::uint64_t> location_ids_;  // Of each stack's innermost address; 0 until known.
};

}  // namespace
}  // namespace sampler::pprof

namespace sampler {

absl::StatusOr<Export> ExportPprof(const Profile& profile, const Measure& measure) {
  SAMPLER_ASSIGN_OR_RETURN(std::string bytes,
                           exporting::Gzip(pprof::Writer(profile, measure).Write()));
  return Export{.bytes = std::move(bytes)};
}

}  // namespace sampler
