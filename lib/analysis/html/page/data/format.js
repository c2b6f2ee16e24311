// The shape of the embedded profile, whose tables' types are generated from lib/format.

export const NONE = -1;

export const RUNNING = 0;
export const READY = 1;
export const BLOCKED = 2;
export const STATE_COUNT = 3;

export const USER = 0;
export const SYSTEM = 1;

export const UNSAMPLED_FRAME = '[unsampled]';

/** @import * as Tables from 'profile-tables' */

/** @typedef {Tables.Profile} ProfileJson */
/** @typedef {Tables.Call} Call */
/** @typedef {Totals & Tables.CallTotals} CallTotals */
/** @typedef {Tables.Deadlock} Deadlock */
/** @typedef {Tables.Durations} Durations */
/** @typedef {Durations['histogram'][number]} Bucket */

/** @typedef {Int8Array | Int16Array | Int32Array | Float64Array} Column */
/** @typedef {{fromNs: number, toNs: number}} Range */

/**
 * What page_tables.cpp makes of the samples, in order of thread and time. A row's duration is
 * spread over a span of time, as SpanOf in lib/analysis/filter gives it.
 * @typedef {object} PackedSamples
 * @property {Column} thread
 * @property {Column} phase
 * @property {Column} stack
 * @property {Column} state
 * @property {Column} core
 * @property {Column} wait
 * @property {Column} sectionSet
 * @property {Column} durationNs
 * @property {Column} isPlaced 0 for [unsampled], which has no place in time.
 * @property {Column} side USER, SYSTEM or NONE.
 * @property {Column} gapNs From the end of the span before, or else from time 0.
 * @property {Column} slackNs The span's length less the duration.
 * @property {Column} leastSpanNs What stays of the span if the duration shrinks.
 * @property {Column} lockKind Indexes Details.lock_kinds, or is NONE.
 */

/**
 * The heap's sampled blocks, in order of their start.
 * @typedef {object} Blocks
 * @property {Column} thread
 * @property {Column} phase
 * @property {Column} stack
 * @property {Column} core
 * @property {Column} sectionSet
 * @property {Column} size
 * @property {Column} bytes
 * @property {Column} count
 * @property {Column} samples
 * @property {Column} isHeldOver
 * @property {Column} isMapping
 * @property {Column} startNs From when the profile knows of it.
 * @property {Column} lifeNs From then on; NONE if it was not freed.
 * @property {Column} ageNs How long before its start it was born.
 * @property {Column} byDeath No column: the rows that lived and were freed, in that order.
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
 * @property {boolean} is_of_blocks It is weighed from the heap's blocks.
 * @property {boolean} ends_with_thread --thread gives it other rows, and doesn't filter these.
 * @property {string} note What it leaves out, or "".
 * @property {number} side Unless NONE, only the samples of this side count.
 * @property {number[]} states If it is the time of the samples in some states. Otherwise:
 * @property {MeasureRow[]} rows
 */

/**
 * Its time is on the clock of its process. A span of 0 is a moment.
 * @typedef {[stack: number, thread: number, phase: number, state: number, core: number,
 *   wait: number, sectionSet: number, spanNs: number, timeNs: number, weight: number]} MeasureRow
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
 * @property {string[]} paths What the profile was read from.
 * @property {string[][]} flags With which it was read, each with its value.
 * @property {number[]} process_start_ns Where each process's time 0 lies on the page's axis.
 * @property {LockKind[]} lock_kinds
 * @property {FunctionDetails[]} functions
 * @property {{rows: {name: string, module: string, calls: number | null, note: string}[]}} calls
 *   What `sampler calls` says of the whole profile.
 * @property {string[]} probe_short_names
 */

/** @typedef {{name: string, is_exclusive: boolean, has_address: boolean}} LockKind */

/**
 * @typedef {object} FunctionDetails
 * @property {string} short_name
 * @property {string} cloned_from "f" if it is "f.part.0", or else "".
 * @property {string} place Such as "app+0x11a0", or "".
 * @property {boolean} goes_by_place Its name is not its own alone, or is unfit for a command line.
 * @property {boolean} is_system It is the C or C++ library's.
 * @property {boolean} starts_program
 */
