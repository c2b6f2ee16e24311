// Generated from lib/format/profile_tables.h by test/unit/format.

export interface Profile {
  processes: Process[];
  phases: Phase[];
  threads: Thread[];
  thread_totals: ThreadTotals[];
  modules: Module[];
  functions: Function[];
  files?: SourceFile[];
  locations: Location;
  stacks: Stack;
  samples: Sample;
  cpu_modes?: CpuMode[];
  waits?: Wait[];
  locks?: Lock[];
  deadlocks?: Deadlock[];
  sections?: Section[];
  section_sets?: number[][];
  section_totals?: SectionTotals[];
  probes?: Probe[];
  call_totals?: CallTotals[];
  calls?: Call[];
  passes?: Pass;
  path_steps?: PathStep;
  path_marks?: PathMark[];
  critical_path?: PathPiece;
  heap_blocks?: HeapBlock;
}

export interface Process {
  run: string;
  pid: number;
  parent_pid: number;
  program: string;
  command: string[];
  title?: string;
  host: string;
  label?: string;
  rank?: number;
  start_unix_us: number;
  cores: number;
  ended_by: string;
  signal?: number;
  engine: string;
  requested_hz: number;
  rate_hz: number;
  wait_hz: number;
  time_resolution_ns?: number;
  passes_from_ns?: number;
  children_user_ns?: number;
  children_system_ns?: number;
  heap_every_bytes?: number;
  counters?: Counter[];
  notes?: Note[];
}

export interface Counter {
  name: string;
  supported: boolean;
  reason?: string;
}

export interface Note {
  code: string;
  text: string;
}

export interface Phase {
  process: number;
  number: number;
  last_number?: number;
  name?: string;
  snapshot?: number;
  start_ns: number;
  end_ns: number;
  wall_ns: number;
  sampler_cpu_ns: number;
  lost_samples: number;
  peak_memory_bytes: number;
  memory?: MemoryReading[];
}

export interface MemoryReading {
  time_ns: number;
  heap_bytes: number;
  mapped_bytes: number;
  resident_bytes: number;
  profiler_bytes: number;
}

export interface Thread {
  process: number;
  tid: number;
  name: string;
  start_ns: number;
  end_ns: number;
  count?: number;
}

export interface ThreadTotals {
  thread: number;
  phase: number;
  user_ns: number;
  system_ns: number;
  ready_ns: number;
  blocked_ns: number;
  voluntary_switches: number;
  involuntary_switches: number;
  minor_faults: number;
  major_faults: number;
  migrations: number;
  counters?: Record<string, number>;
}

export interface Module {
  name: string;
  path: string;
  build_id: string;
  is_program?: boolean;
  symbolized?: boolean;
}

export interface Function {
  name: string;
  symbol?: string;
  module: number;
  offset: number;
  named: boolean;
  aliases?: string[];
}

export interface SourceFile {
  path: string;
  lines?: SourceLine[];
}

export interface SourceLine {
  number: number;
  text: string;
}

export interface Location {
  function: number[];
  offset: number[];
  file?: number[];
  line?: number[];
  inlined?: number[];
}

export interface Stack {
  parent: number[];
  location: number[];
}

export interface Sample {
  thread: number[];
  phase: number[];
  stack: number[];
  state: number[];
  time_ns: number[];
  duration_ns: number[];
  count: number[];
  core: number[];
  wait?: number[];
  section_set?: number[];
  cpu_mode?: number[];
  resolution_ns?: number[];
  seen_ns?: number[];
}

export interface CpuMode {
  system: boolean;
  cause?: string;
  spinning?: boolean;
}

export interface Wait {
  reason: string;
  lock?: number;
  holder_thread?: number;
  holder_stack?: number;
}

export interface Lock {
  name: string;
}

export interface Deadlock {
  time_ns: number;
  members: DeadlockMember[];
}

export interface DeadlockMember {
  thread: number;
  stack: number;
  lock: number;
}

export interface Section {
  name: string;
}

export interface SectionTotals {
  section: number;
  thread: number;
  phase: number;
  count: number;
  left_open?: number;
  unmatched_stops?: number;
  durations: Durations;
}

export interface Durations {
  total_ns: number;
  min_ns: number;
  max_ns: number;
  histogram: [lowNs: number, highNs: number, count: number][];
}

export interface Probe {
  name: string;
  module?: string;
  timed?: boolean;
  problem?: string;
  caveat?: string;
  instrumented?: boolean;
}

export interface CallTotals {
  probe: number;
  thread: number;
  phase: number;
  count: number;
  durations?: Durations;
}

export interface Call {
  probe: number;
  thread: number;
  phase: number;
  stack: number;
  core: number;
  time_ns: number;
  duration_ns?: number;
  kept_as: string;
}

export interface Pass {
  probe?: number[];
  section?: number[];
  thread: number[];
  phase: number[];
  time_ns: number[];
  duration_ns: number[];
}

export interface PathStep {
  id: number[];
  previous: number[];
  thread: number[];
  phase: number[];
  stack: number[];
  state: number[];
  time_ns: number[];
  duration_ns: number[];
  resolution_ns?: number[];
  joined_ns?: number[];
  count: number[];
  core?: number[];
  wait?: number[];
  section_set?: number[];
  timed_out?: number[];
}

export interface PathMark {
  kind: string;
  thread: number;
  phase: number;
  step: number;
  time_ns: number;
  child_pid?: number;
  waited_ns?: number;
}

export interface PathPiece {
  thread: number[];
  phase: number[];
  stack: number[];
  cause: number[];
  time_ns: number[];
  duration_ns: number[];
  resolution_ns?: number[];
  count: number[];
  core?: number[];
  wait?: number[];
  section_set?: number[];
}

export interface HeapBlock {
  thread: number[];
  phase: number[];
  stack: number[];
  born_ns: number[];
  freed_ns: number[];
  size: number[];
  bytes: number[];
  count: number[];
  samples?: number[];
  core?: number[];
  brief?: number[];
  held_over?: number[];
  mapping?: number[];
  section_set?: number[];
}
