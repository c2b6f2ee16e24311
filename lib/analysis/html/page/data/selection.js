// Applies the filters to the samples, by the rules of lib/analysis/filter, and sums what is left.

import {cacheLast, getOrCreate} from 'page/data/collections.js';
import {BLOCKED, READY, RUNNING, SYSTEM} from 'page/data/format.js';
import {shareOf} from 'page/data/shares.js';
import {Weights} from 'page/data/weights.js';

/** @import {Sieve} from 'page/data/filters.js' */
/** @import {Column, Range} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

/** The stages of a selection start with these. Then each of the sieve's steps makes one. */
const WHOLE = 0;
export const IN_RANGE = 1;

/** The samples under all filters but the range, which changes more often. */
export class SiftedSamples {
  /**
   * @param {Profile} profile
   * @param {Sieve} sieve
   */
  constructor(profile, sieve) {
    const {samples, accounts} = profile;
    this.sieve = sieve;
    this.passed = sieve.stepsPassed(samples);
    this.matches = sieve.matches(samples, {passed: this.passed});
    /** Of each sample of the kept threads and phases. */
    this.durationNs = samples.durationNs;
    if (sieve.takesAllAccounts) return;

    const {threads, phases} = sieve;
    const {thread, phase} = samples;
    const keptNs = (this.durationNs = samples.durationNs.slice());
    for (let row = 0; row < keptNs.length; row++) {
      if (!threads[thread[row]] || !phases[phase[row]]) keptNs[row] = 0;
    }
    if (sieve.filters.thread.length > 0) {
      accounts.fitSamples(profile, keptAccounts(profile, threads, phases), keptNs);
    }
  }
}

/**
 * @param {Profile} profile
 * @param {boolean[]} threads
 * @param {boolean[]} phases
 */
function keptAccounts({accounts}, threads, phases) {
  return Array.from(accounts.thread, (thread, i) => threads[thread] && phases[accounts.phase[i]]);
}

/**
 * The part of each duration that lies in a range.
 * @param {Profile['samples']} samples
 * @param {Float64Array} keptNs
 * @param {Range} range
 * @param {boolean[]} phases
 */
function cutToRange(
  {startNs, endNs, durationNs, leastSpanNs, phase},
  keptNs,
  {fromNs, toNs},
  phases,
) {
  const ns = new Float64Array(keptNs.length);
  for (let row = 0; row < ns.length; row++) {
    const start = startNs[row];
    let end = endNs[row];
    if (end <= fromNs || start >= toNs || keptNs[row] === 0 || !phases[phase[row]]) continue;
    if (start >= fromNs && end <= toNs && start < end) {
      ns[row] = keptNs[row];
      continue;
    }
    if (keptNs[row] < durationNs[row]) {
      end = Math.min(end, start + Math.max(keptNs[row], leastSpanNs[row]));
    }
    const insideNs = Math.min(end, toNs) - Math.max(start, fromNs);
    if (insideNs > 0) ns[row] = shareOf(keptNs[row], insideNs, end - start);
  }
  return ns;
}

/**
 * @param {Float64Array} ns
 * @param {Uint8Array} marks
 */
function onlyMarked(ns, marks) {
  const kept = new Float64Array(ns.length);
  for (let row = 0; row < ns.length; row++) kept[row] = ns[row] * marks[row];
  return kept;
}

/** The samples that pass the filters, cut to the range. Its sums are made when first asked for. */
export class Selection {
  /** @type {Map<string, Weights>} */
  #weights = new Map();

  /**
   * @param {Profile} profile
   * @param {SiftedSamples} sifted
   * @param {Range | null} range
   */
  constructor(profile, sifted, range) {
    const {sieve, durationNs} = sifted;
    this.profile = profile;
    this.sifted = sifted;
    this.sieve = sieve;
    this.range = range;
    this.phases = sieve.phases.map((isKept, phase) => {
      const {fromNs, toNs} = this.clipped(profile.phaseSpan(phase));
      return isKept && (!range || fromNs < toNs);
    });
    this.inRangeNs = range
      ? cutToRange(profile.samples, durationNs, range, this.phases)
      : durationNs;
    /** The time that each sample adds to the selection. */
    this.rowNs =
      sieve.steps.length > 0 ? onlyMarked(this.inRangeNs, sifted.matches) : this.inRangeNs;
    this.cutsThreads = range !== null || sieve.steps.length > 0;
  }

  /**
   * The part of a span inside the range. If there is none, it may end before it starts.
   * @param {Range} span
   */
  clipped(span) {
    const {fromNs, toNs} = this.range ?? span;
    return {fromNs: Math.max(span.fromNs, fromNs), toNs: Math.min(span.toNs, toNs)};
  }

  /**
   * Whether a row of measured totals is of a kept thread and phase.
   * @param {{thread: number, phase: number}} row
   */
  holds({thread, phase}) {
    return this.sieve.threads[thread] && this.phases[phase];
  }

  /**
   * Sums the selected time by a column of numbers below `size`.
   * @param {Column} column
   * @param {number} size
   * @param {Int32Array} rows The samples to look at.
   */
  sumBy(column, size, rows) {
    const {rowNs} = this;
    const sums = new Float64Array(size);
    for (let i = 0; i < rows.length; i++) sums[column[rows[i]]] += rowNs[rows[i]];
    return sums;
  }

  /**
   * The same for each stage, since the command estimates its totals anew after each filter.
   * @param {Int32Array} column
   * @param {number} size
   */
  sumByStage(column, size) {
    const {inRangeNs} = this;
    const {durationNs, passed} = this.sifted;
    const count = IN_RANGE + 1 + this.sieve.steps.length;
    const sums = new Float64Array(count * size);
    for (let row = 0; row < column.length; row++) {
      sums[WHOLE * size + column[row]] += durationNs[row];
      sums[(IN_RANGE + passed[row]) * size + column[row]] += inRangeNs[row];
    }
    for (let i = sums.length - size - 1; i >= IN_RANGE * size; i--) sums[i] += sums[i + size];
    return Array.from({length: count}, (_, stage) =>
      sums.subarray(stage * size, (stage + 1) * size),
    );
  }

  #stagesOfAccounts = cacheLast(() => {
    const {cellOfRow, cellCount} = this.profile.accounts;
    return this.cutsThreads ? this.sumByStage(cellOfRow, cellCount) : [];
  });

  /** @param {Float64Array[]} stages */
  #threadTimesAfter(stages) {
    const isKept = keptAccounts(this.profile, this.sieve.threads, this.phases);
    return this.profile.accounts.threadTimes(isKept, stages);
  }

  /** Those of `sampler threads`. */
  threadTimes = cacheLast(() => this.#threadTimesAfter(this.#stagesOfAccounts()));

  /** The same, as if no filter looked at stacks, states, cores or sections. */
  threadTimesInRange = cacheLast(() =>
    this.sieve.steps.length > 0
      ? this.#threadTimesAfter(this.#stagesOfAccounts().slice(0, IN_RANGE + 1))
      : this.threadTimes(),
  );

  /** Those that were seen before the range ends, in a thread with time in the selection. */
  deadlocks() {
    const {deadlocks, threadStartNs} = this.profile;
    const endNs = this.range?.toNs ?? Infinity;
    return deadlocks.filter(({time_ns: timeNs, members}) => {
      const {byState} = this.threadTimes();
      const isSeen = members.some(({thread}) => threadStartNs[thread] + timeNs < endNs);
      const isFiltered = this.cutsThreads || !this.sieve.takesAllAccounts;
      return (
        isSeen && (!isFiltered || members.some(({thread}) => byState.some((ns) => ns[thread] > 0)))
      );
    });
  }

  byActivity() {
    const {activities, rowsOfState} = this.profile;
    const ns = this.sumBy(activities.ofRow, activities.list.length, rowsOfState[BLOCKED]);
    for (const state of [RUNNING, READY]) {
      ns[state] = this.threadTimes().byState[state].reduce((sum, part) => sum + part, 0);
    }
    return ns;
  }

  get cpu() {
    return this.inStates([RUNNING]);
  }

  /** @param {number[]} states */
  inStates(states) {
    return getOrCreate(this.#weights, String(states), () => {
      const {profile} = this;
      const byStack = addedUp(states.map((state) => this.#byStack(profile.rowsOfState[state])));
      const byThread = () => addedUp(states.map((state) => this.threadTimes().byState[state]));
      return new Weights(profile.tree, byStack, byThread);
    });
  }

  /** @param {number} side */
  onSide(side) {
    return getOrCreate(this.#weights, `side ${side}`, () => {
      const {samples, rowsOfState, tree} = this.profile;
      const rows = rowsOfState[RUNNING].filter((row) => samples.side[row] === side);
      const byThread = () => {
        const {byState, systemNs} = this.threadTimes();
        return side === SYSTEM ? systemNs : byState[RUNNING].map((ns, i) => ns - systemNs[i]);
      };
      return new Weights(tree, this.#byStack(rows), byThread);
    });
  }

  /** @param {Int32Array} rows */
  #byStack(rows) {
    return this.sumBy(this.profile.samples.stack, this.profile.stacks.parent.length, rows);
  }
}

/** @param {Float64Array[]} parts */
function addedUp([first, ...rest]) {
  const sums = first.slice();
  for (const part of rest) for (let i = 0; i < sums.length; i++) sums[i] += part[i];
  return sums;
}
