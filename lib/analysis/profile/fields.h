// Every key of the format, with the member that holds it and the rule that it obeys. The reader,
// the writer and Validate all work from this list, so a new field is one line here (and one each
// in profile.h, docs/format.md and docs/profile.schema.json).
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler::fields {

struct Rule {
  bool optional = false;     // If absent, the member keeps its default.
  bool summed = false;       // Views add it up, so its sum must not overflow.
  bool may_be_none = false;  // Any other number is 0 or more.
  std::string_view table;    // The table that it is an index into.
};

inline constexpr Rule kRequired;
inline constexpr Rule kOptional{.optional = true};
inline constexpr Rule kAmount{.summed = true};
inline constexpr Rule kOptionalAmount{.optional = true, .summed = true};
inline constexpr Rule kNumberOrNone{.may_be_none = true};

constexpr Rule Into(std::string_view table) { return {.table = table}; }
constexpr Rule IntoOrNone(std::string_view table) { return {.may_be_none = true, .table = table}; }
constexpr Rule OptionalInto(std::string_view table) {
  return {.optional = true, .may_be_none = true, .table = table};
}

// The large tables are objects of equally long arrays; all others are arrays of objects.
template <typename Table>
concept StoredInColumns = std::same_as<Table, std::vector<Location>> ||
    std::same_as<Table, std::vector<Stack>> || std::same_as<Table, std::vector<Sample>>;

template <typename Row>
using Of = std::type_identity<Row>;

// Each overload calls visit(key, pointer to member, rule) for each field of one type.

void ForEach(Of<Note> /*type*/, auto visit) {
  visit("code", &Note::code, kRequired);
  visit("text", &Note::text, kRequired);
}

void ForEach(Of<Counter> /*type*/, auto visit) {
  visit("name", &Counter::name, kRequired);
  visit("supported", &Counter::supported, kRequired);
  visit("reason", &Counter::reason, kOptional);
}

void ForEach(Of<Process> /*type*/, auto visit) {
  visit("pid", &Process::pid, kRequired);
  visit("parent_pid", &Process::parent_pid, kRequired);
  visit("program", &Process::program, kRequired);
  visit("command", &Process::command, kRequired);
  visit("host", &Process::host, kRequired);
  visit("run", &Process::run, kRequired);
  visit("label", &Process::label, kOptional);
  visit("rank", &Process::rank, kOptional);
  visit("start_unix_us", &Process::start_unix_us, kRequired);
  visit("cores", &Process::cores, kRequired);
  visit("ended_by", &Process::ended_by, kRequired);
  visit("signal", &Process::signal, kOptional);
  visit("engine", &Process::engine, kRequired);
  visit("requested_hz", &Process::requested_hz, kRequired);
  visit("rate_hz", &Process::rate_hz, kRequired);
  visit("wait_hz", &Process::wait_hz, kRequired);
  visit("time_resolution_ns", &Process::time_resolution_ns, kOptional);
  visit("counters", &Process::counters, kOptional);
  visit("notes", &Process::notes, kOptional);
}

void ForEach(Of<Phase> /*type*/, auto visit) {
  visit("process", &Phase::process, Into("processes"));
  visit("number", &Phase::number, kRequired);
  visit("last_number", &Phase::last_number, kOptional);
  visit("name", &Phase::name, kOptional);
  visit("snapshot", &Phase::snapshot, kOptional);
  visit("start_ns", &Phase::start_ns, kRequired);
  visit("end_ns", &Phase::end_ns, kRequired);
  visit("wall_ns", &Phase::wall_ns, kAmount);
  visit("sampler_cpu_ns", &Phase::sampler_cpu_ns, kAmount);
  visit("lost_samples", &Phase::lost_samples, kAmount);
  visit("peak_memory_bytes", &Phase::peak_memory_bytes, kAmount);
}

void ForEach(Of<Thread> /*type*/, auto visit) {
  visit("process", &Thread::process, Into("processes"));
  visit("tid", &Thread::tid, kRequired);
  visit("name", &Thread::name, kRequired);
  visit("start_ns", &Thread::start_ns, kRequired);
  visit("end_ns", &Thread::end_ns, kRequired);
  visit("count", &Thread::count, kOptionalAmount);
}

void ForEach(Of<ThreadTotals> /*type*/, auto visit) {
  visit("thread", &ThreadTotals::thread, Into("threads"));
  visit("phase", &ThreadTotals::phase, Into("phases"));
  visit("user_ns", &ThreadTotals::user_ns, kAmount);
  visit("system_ns", &ThreadTotals::system_ns, kAmount);
  visit("ready_ns", &ThreadTotals::ready_ns, kAmount);
  visit("blocked_ns", &ThreadTotals::blocked_ns, kAmount);
  visit("voluntary_switches", &ThreadTotals::voluntary_switches, kAmount);
  visit("involuntary_switches", &ThreadTotals::involuntary_switches, kAmount);
  visit("minor_faults", &ThreadTotals::minor_faults, kAmount);
  visit("major_faults", &ThreadTotals::major_faults, kAmount);
  visit("migrations", &ThreadTotals::migrations, kAmount);
  visit("counters", &ThreadTotals::counters, kOptionalAmount);
}

void ForEach(Of<Module> /*type*/, auto visit) {
  visit("name", &Module::name, kRequired);
  visit("path", &Module::path, kRequired);
  visit("build_id", &Module::build_id, kRequired);
  visit("is_program", &Module::is_program, kOptional);
  visit("symbolized", &Module::symbolized, kOptional);
}

void ForEach(Of<Function> /*type*/, auto visit) {
  visit("name", &Function::name, kRequired);
  visit("symbol", &Function::symbol, kOptional);
  visit("module", &Function::module, IntoOrNone("modules"));
  visit("offset", &Function::offset, kRequired);
  visit("named", &Function::named, kRequired);
}

void ForEach(Of<SourceLine> /*type*/, auto visit) {
  visit("number", &SourceLine::number, kRequired);
  visit("text", &SourceLine::text, kRequired);
}

void ForEach(Of<SourceFile> /*type*/, auto visit) {
  visit("path", &SourceFile::path, kRequired);
  visit("lines", &SourceFile::lines, kOptional);
}

void ForEach(Of<Location> /*type*/, auto visit) {
  visit("function", &Location::function, Into("functions"));
  visit("offset", &Location::offset, kRequired);
  visit("file", &Location::file, OptionalInto("files"));
  visit("line", &Location::line, kOptional);
  visit("inlined", &Location::inlined, kOptional);
}

void ForEach(Of<Stack> /*type*/, auto visit) {
  visit("parent", &Stack::parent, IntoOrNone("stacks"));
  visit("location", &Stack::location, Into("locations"));
}

void ForEach(Of<Sample> /*type*/, auto visit) {
  visit("thread", &Sample::thread, Into("threads"));
  visit("phase", &Sample::phase, Into("phases"));
  visit("stack", &Sample::stack, Into("stacks"));
  visit("state", &Sample::state, kRequired);
  visit("time_ns", &Sample::time_ns, kRequired);
  visit("duration_ns", &Sample::duration_ns, kAmount);
  visit("count", &Sample::count, kAmount);
  visit("core", &Sample::core, kNumberOrNone);
  visit("wait", &Sample::wait, OptionalInto("waits"));
  visit("section_set", &Sample::section_set, OptionalInto("section_sets"));
}

void ForEach(Of<Lock> /*type*/, auto visit) { visit("name", &Lock::name, kRequired); }

void ForEach(Of<Wait> /*type*/, auto visit) {
  visit("reason", &Wait::reason, kRequired);
  visit("lock", &Wait::lock, OptionalInto("locks"));
  visit("holder_thread", &Wait::holder_thread, OptionalInto("threads"));
  visit("holder_stack", &Wait::holder_stack, OptionalInto("stacks"));
}

void ForEach(Of<Deadlock::Member> /*type*/, auto visit) {
  visit("thread", &Deadlock::Member::thread, Into("threads"));
  visit("stack", &Deadlock::Member::stack, Into("stacks"));
  visit("lock", &Deadlock::Member::lock, Into("locks"));
}

void ForEach(Of<Deadlock> /*type*/, auto visit) {
  visit("time_ns", &Deadlock::time_ns, kRequired);
  visit("members", &Deadlock::members, kRequired);
}

void ForEach(Of<Durations> /*type*/, auto visit) {
  visit("total_ns", &Durations::total_ns, kAmount);
  visit("min_ns", &Durations::min_ns, kRequired);
  visit("max_ns", &Durations::max_ns, kRequired);
  visit("histogram", &Durations::histogram, kRequired);
}

void ForEach(Of<Section> /*type*/, auto visit) { visit("name", &Section::name, kRequired); }

void ForEach(Of<SectionTotals> /*type*/, auto visit) {
  visit("section", &SectionTotals::section, Into("sections"));
  visit("thread", &SectionTotals::thread, Into("threads"));
  visit("phase", &SectionTotals::phase, Into("phases"));
  visit("count", &SectionTotals::count, kAmount);
  visit("left_open", &SectionTotals::left_open, kOptionalAmount);
  visit("unmatched_stops", &SectionTotals::unmatched_stops, kOptionalAmount);
  visit("durations", &SectionTotals::durations, kRequired);
}

void ForEach(Of<Probe> /*type*/, auto visit) {
  visit("name", &Probe::name, kRequired);
  visit("module", &Probe::module, kOptional);
  visit("timed", &Probe::timed, kOptional);
  visit("problem", &Probe::problem, kOptional);
  visit("caveat", &Probe::caveat, kOptional);
  visit("instrumented", &Probe::instrumented, kOptional);
}

void ForEach(Of<CallTotals> /*type*/, auto visit) {
  visit("probe", &CallTotals::probe, Into("probes"));
  visit("thread", &CallTotals::thread, Into("threads"));
  visit("phase", &CallTotals::phase, Into("phases"));
  visit("count", &CallTotals::count, kAmount);
  visit("durations", &CallTotals::durations, kOptional);
}

void ForEach(Of<Call> /*type*/, auto visit) {
  visit("probe", &Call::probe, Into("probes"));
  visit("thread", &Call::thread, Into("threads"));
  visit("phase", &Call::phase, Into("phases"));
  visit("stack", &Call::stack, Into("stacks"));
  visit("core", &Call::core, kNumberOrNone);
  visit("time_ns", &Call::time_ns, kRequired);
  visit("duration_ns", &Call::duration_ns, kOptional);
  visit("kept_as", &Call::kept_as, kRequired);
}

void ForEach(Of<Profile> /*type*/, auto visit) {
  visit("processes", &Profile::processes, kRequired);
  visit("phases", &Profile::phases, kRequired);
  visit("threads", &Profile::threads, kRequired);
  visit("thread_totals", &Profile::thread_totals, kRequired);
  visit("modules", &Profile::modules, kRequired);
  visit("functions", &Profile::functions, kRequired);
  visit("files", &Profile::files, kOptional);
  visit("locations", &Profile::locations, kRequired);
  visit("stacks", &Profile::stacks, kRequired);
  visit("samples", &Profile::samples, kRequired);
  visit("waits", &Profile::waits, kOptional);
  visit("locks", &Profile::locks, kOptional);
  visit("deadlocks", &Profile::deadlocks, kOptional);
  visit("sections", &Profile::sections, kOptional);
  visit("section_sets", &Profile::section_sets, Rule{.optional = true, .table = "sections"});
  visit("section_totals", &Profile::section_totals, kOptional);
  visit("probes", &Profile::probes, kOptional);
  visit("call_totals", &Profile::call_totals, kOptional);
  visit("calls", &Profile::calls, kOptional);
}

}  // namespace sampler::fields
