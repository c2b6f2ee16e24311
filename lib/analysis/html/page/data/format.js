// The shape of the embedded profile, whose tables' types are generated from lib/format.

export const NONE = -1;

export const RUNNING = 0;
export const READY = 1;
export const BLOCKED = 2;
export const STATE_COUNT = 3;

export const UNSAMPLED_FRAME = '[unsampled]';

/** @import * as Tables from 'profile-tables' */

/** @typedef {Tables.Profile} ProfileJson */
/** @typedef {Tables.Call} Call */
/** @typedef {Totals & Tables.CallTotals} CallTotals */
/** @typedef {Tables.Deadlock} Deadlock */
/** @typedef {Tables.Durations} Durations */
/** @typedef {Durations['histogram'][number]} Bucket */

/**
 * What profile_page.cpp makes of the samples. The rows are in order of thread and time. A row's
 * duration is spread over a span of time, as SpanOf in lib/analysis/filter gives it.
 * @typedef {object} Samples
 * @property {number[]} thread
 * @property {number[]} phase
 * @property {number[]} stack
 * @property {number[]} state
 * @property {number[]} side 0 for user time, 1 for system time, or NONE.
 * @property {number[]} gap_ns From the end of the thread's span before, or else from time 0.
 * @property {number[]} slack_ns The span's length less the duration.
 * @property {number[]} duration_ns
 * @property {number[]} count
 * @property {number[]} core
 * @property {number[]} wait
 * @property {number[]} section_set
 */

/**
 * @typedef {object} Totals
 * @property {number} thread
 * @property {number} phase
 * @property {number} count
 * @property {Durations} [durations]
 * @property {boolean} [isEstimate] Set by the page, once scaled to a selection.
 */

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {string} title
 * @property {string} unit
 * @property {boolean} is_level
 * @property {boolean} is_peak A level whose moment any filter may move.
 * @property {string} note What it leaves out, or "".
 * @property {number} side Unless NONE, only the samples of this side count.
 * @property {number[]} states If it is the time of the samples in some states. Otherwise:
 * @property {[stack: number, thread: number, phase: number, timeNs: number, weight: number, spanNs?: number][]} rows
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
 * @property {Measure[]} measures
 * @property {string} measure The one to start with.
 * @property {boolean} show_inlined Likewise.
 * @property {boolean} with_source
 * @property {Summary} summary
 * @property {string[]} notes
 * @property {number[]} idle_threads Those that `sampler report` calls idle.
 * @property {string[]} lock_kinds For each lock; "" for a mere semaphore or futex.
 * @property {number[][]} holder_paths For each wait: its holder's functions, as in `sampler locks`.
 * @property {string[]} short_names For each function.
 * @property {boolean[]} is_system For each function: whether it is the C or C++ library's.
 * @property {string[]} cloned_from For each function: "f" if it is "f.part.0", or else "".
 */
