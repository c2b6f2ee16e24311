// The shape of the embedded profile, as far as the page reads it. docs/format.md describes it.

export const NONE = -1;

export const RUNNING = 0;
export const READY = 1;
export const BLOCKED = 2;
export const STATE_COUNT = 3;

export const UNSAMPLED_FRAME = '[unsampled]';

/**
 * @typedef {object} Process
 * @property {number} pid
 * @property {string} program
 * @property {string[]} command
 * @property {string} host
 * @property {string} run
 * @property {number} [rank]
 * @property {number} start_unix_us
 * @property {number} cores
 * @property {string} ended_by
 * @property {number} [signal]
 * @property {number} wait_hz
 */

/**
 * @typedef {object} Phase
 * @property {number} process
 * @property {number} number
 * @property {number} [last_number]
 * @property {string} [name]
 * @property {number} start_ns
 * @property {number} end_ns
 * @property {number} peak_memory_bytes
 */

/**
 * What profile_page.cpp makes of the samples. The rows are in order of thread and time. A row's
 * duration is spread over a span of time, as SpanOf in lib/analysis/filter gives it.
 * @typedef {object} Samples
 * @property {number[]} thread
 * @property {number[]} phase
 * @property {number[]} stack
 * @property {number[]} state
 * @property {number[]} gap_ns From the end of the thread's span before, or else from time 0.
 * @property {number[]} slack_ns The span's length less the duration.
 * @property {number[]} duration_ns
 * @property {number[]} count
 * @property {number[]} core
 * @property {number[]} wait
 * @property {number[]} section_set
 */

/**
 * @typedef {object} Durations
 * @property {number} total_ns
 * @property {number} min_ns
 * @property {number} max_ns
 * @property {Bucket[]} histogram
 */

/** @typedef {[lowNs: number, highNs: number, count: number]} Bucket */
/** @typedef {{process: number, tid: number, name: string, count?: number}} Thread */
/** @typedef {{name: string, path: string, is_program?: boolean}} Module */
/** @typedef {{name: string, module: number, named: boolean}} FunctionEntry */
/** @typedef {{function: number[], file?: number[], line?: number[], inlined?: number[]}} Locations */
/** @typedef {{reason: string, lock?: number, holder_thread?: number, holder_stack?: number}} Wait */
/** @typedef {{time_ns: number, members: {thread: number, stack: number, lock: number}[]}} Deadlock */
/** @typedef {Totals & {section: number, left_open?: number, unmatched_stops?: number}} SectionTotals */
/** @typedef {Totals & {probe: number}} CallTotals */
/** @typedef {{name: string, module?: string, timed?: boolean, problem?: string}} Probe */

/**
 * @typedef {object} Totals
 * @property {number} thread
 * @property {number} phase
 * @property {number} count
 * @property {Durations} [durations]
 * @property {boolean} [isEstimate] Set by the page, once scaled to a selection.
 */

/**
 * @typedef {object} Call
 * @property {number} probe
 * @property {number} thread
 * @property {number} phase
 * @property {number} stack
 * @property {number} core
 * @property {number} time_ns
 * @property {number} [duration_ns]
 * @property {string} kept_as
 */

/**
 * @typedef {object} ProfileJson
 * @property {Process[]} processes
 * @property {Phase[]} phases
 * @property {Thread[]} threads
 * @property {Module[]} modules
 * @property {FunctionEntry[]} functions
 * @property {{path: string, lines?: {number: number, text: string}[]}[]} [files]
 * @property {Locations} locations
 * @property {{parent: number[], location: number[]}} stacks
 * @property {Wait[]} [waits]
 * @property {{name: string}[]} [locks]
 * @property {Deadlock[]} [deadlocks]
 * @property {{name: string}[]} [sections]
 * @property {number[][]} [section_sets]
 * @property {SectionTotals[]} [section_totals]
 * @property {Probe[]} [probes]
 * @property {CallTotals[]} [call_totals]
 * @property {Call[]} [calls]
 */

/**
 * The figures at the top of `sampler report`.
 * @typedef {object} Summary
 * @property {number} wall_ns
 * @property {number} cpu_ns
 * @property {number} threads
 * @property {number} samples
 * @property {number} rate_hz
 * @property {number} lost_samples
 * @property {number} complete_stacks_pct
 * @property {number} unnamed_pct
 * @property {number} unsampled_pct
 */

/**
 * What profile_page.cpp embeds beside the profile.
 * @typedef {object} Details
 * @property {'cpu' | 'wall'} clock The one to start with.
 * @property {boolean} show_inlined Likewise.
 * @property {boolean} with_source
 * @property {Summary} summary
 * @property {string[]} notes
 * @property {number[]} idle_threads Those that `sampler report` calls idle.
 * @property {string[]} short_names For each function.
 * @property {boolean[]} is_system For each function: whether it is the C or C++ library's.
 * @property {string[]} cloned_from For each function: "f" if it is "f.part.0", or else "".
 */
