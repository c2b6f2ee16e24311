// Applies the filters to the samples, by the rules of lib/analysis/filter, and sums what is left.

import {ROOT} from 'page/data/call_tree.js';
import {sumOf} from 'page/data/collections.js';
import {BLOCKED, NONE, READY, RUNNING} from 'page/data/format.js';

/** @import {Activities} from 'page/data/activities.js' */
/** @import {Profile} from 'page/data/profile.js' */

/**
 * All filters but the range of time. Null or empty lets everything pass.
 * @typedef {object} Filters
 * @property {string[]} focus
 * @property {string[]} exclude
 * @property {number | null} thread
 * @property {number | null} core
 * @property {number | null} phase
 * @property {number | null} section
 * @property {string} activity
 * @property {number} busy
 */

/** @typedef {{fromNs: number, toNs: number}} Range */

/**
 * Marks the stacks that pass focus and exclude. Inlined frames count, be they shown or not.
 * @param {Profile} profile
 * @param {Filters} filters
 */
export function matchingStacks(profile, {focus, exclude}) {
  const {parent} = profile.stacks;
  const through = (/** @type {string[]} */ names) => {
    const isNamed = profile.named(names);
    const marks = new Uint8Array(parent.length);
    profile.stackFunctions.forEach((fn, stack) => {
      if (isNamed[fn] || (parent[stack] !== NONE && marks[parent[stack]])) marks[stack] = 1;
    });
    return marks;
  };
  const [focused, excluded] = [through(focus), through(exclude)];
  return focused.map((mark, stack) => Number((mark || focus.length === 0) && !excluded[stack]));
}

/**
 * Marks the samples that pass the filters.
 * @param {Profile} profile
 * @param {Activities} activities
 * @param {Filters} filters
 */
export function matchingRows(profile, activities, filters) {
  const {samples} = profile;
  const matches = new Uint8Array(profile.sampleCount);
  const stacks = matchingStacks(profile, filters);
  for (let row = 0; row < matches.length; row++) matches[row] = stacks[samples.stack[row]];

  /**
   * @param {ArrayLike<number>} column
   * @param {(value: number) => boolean} passes
   */
  const keep = (column, passes) => {
    for (let row = 0; row < matches.length; row++) if (!passes(column[row])) matches[row] = 0;
  };
  const {thread, core, phase, section, activity, busy} = filters;
  if (busy) keep(samples.thread, (value) => !activities.isIdle[value]);
  if (thread !== null) keep(samples.thread, (value) => value === thread);
  if (core !== null) keep(samples.core, (value) => value === core);
  if (phase !== null) keep(samples.phase, (value) => value === phase);
  if (activity) keep(activities.ofRow, (value) => activities.list[value].name === activity);
  if (section !== null) {
    const holdsSection = profile.sectionSets.map((set) => set.includes(section));
    keep(samples.sectionSet, (set) => set !== NONE && holdsSection[set]);
  }
  return matches;
}

/**
 * The part of each sample's duration that lies in a range; 0 for those that don't match.
 * @param {Profile['samples']} samples
 * @param {Range | null} range
 * @param {Uint8Array} [matches]
 */
export function nsByRow({startNs, endNs, durationNs}, range, matches) {
  const {fromNs, toNs} = range ?? {fromNs: -Infinity, toNs: Infinity};
  const ns = new Float64Array(startNs.length);
  for (let row = 0; row < ns.length; row++) {
    const start = startNs[row];
    const end = endNs[row];
    if (end <= fromNs || start >= toNs || (matches && !matches[row])) continue;
    if (start >= fromNs && end <= toNs) {
      ns[row] = durationNs[row];
    } else {
      const insideNs = Math.min(end, toNs) - Math.max(start, fromNs);
      ns[row] = Math.round(durationNs[row] * (insideNs / (end - start)));
    }
  }
  return ns;
}

/**
 * @param {number} atNs
 * @param {number | undefined} spanNs The time that a row is spread over, unless it is a moment.
 * @param {Range} range
 */
function shareInRange(atNs, spanNs, {fromNs, toNs}) {
  if (!spanNs) return atNs >= fromNs && atNs < toNs ? 1 : 0;
  return Math.max(Math.min(atNs + spanNs, toNs) - Math.max(atNs, fromNs), 0) / spanNs;
}

/**
 * What a measure with rows of its own weighs in each stack. Null if they can't tell: they have no
 * core, section or state, a level is not a sum over time, and a part has a peak of its own.
 * @param {{profile: Profile, activities: Activities, range: Range | null}} session
 * @param {import('page/data/format.js').Measure} measure
 * @param {Filters} filters
 */
export function weighRows({profile, activities, range}, measure, filters) {
  if (filters.core !== null || filters.section !== null || filters.activity) return null;
  if (measure.is_level && (range || filters.phase !== null)) return null;
  const picksStacks = filters.focus.length > 0 || filters.exclude.length > 0;
  if (measure.is_peak && (picksStacks || filters.thread !== null || filters.busy)) return null;
  const stacks = matchingStacks(profile, filters);
  const byStack = new Float64Array(stacks.length);
  for (const [stack, thread, phase, timeNs, weight, spanNs] of measure.rows) {
    const atNs = profile.threadStartNs[thread] + timeNs;
    if (!stacks[stack] || (filters.busy && activities.isIdle[thread])) continue;
    if ((filters.thread ?? thread) !== thread || (filters.phase ?? phase) !== phase) continue;
    byStack[stack] += range ? Math.round(weight * shareInRange(atNs, spanNs, range)) : weight;
  }
  return byStack;
}

/** The samples that pass the filters, cut to the range. Its sums are made when first asked for. */
export class Selection {
  /**
   * @param {Profile} profile
   * @param {Activities} activities
   * @param {Uint8Array} matches
   * @param {Range | null} range
   */
  constructor(profile, activities, matches, range) {
    this.profile = profile;
    this.activities = activities;
    this.range = range;
    /** The time that each sample adds to the selection. */
    this.rowNs = nsByRow(profile.samples, range, matches);
  }

  /**
   * Sums the selected time by a column of numbers below `size`.
   * @param {Int32Array} column
   * @param {number} size
   * @param {Int32Array} rows The samples to look at.
   */
  sumBy(column, size, rows) {
    const {rowNs} = this;
    const sums = new Float64Array(size);
    for (let i = 0; i < rows.length; i++) sums[column[rows[i]]] += rowNs[rows[i]];
    return sums;
  }

  /** @param {Int32Array} rows */
  byStack(rows) {
    return this.sumBy(this.profile.samples.stack, this.profile.stacks.parent.length, rows);
  }

  /** @param {number} state */
  byThread(state) {
    const {samples, threads, rowsOfState} = this.profile;
    return this.sumBy(samples.thread, threads.length, rowsOfState[state]);
  }

  byActivity() {
    const {ofRow, list} = this.activities;
    const blockedRows = this.profile.rowsOfState[BLOCKED];
    const ns = this.sumBy(ofRow, list.length, blockedRows);
    ns[RUNNING] = this.cpu.ns;
    ns[READY] = this.wall.ns - sumOf(ns, (part) => part);
    return ns;
  }

  get cpu() {
    return this.inStates([RUNNING]);
  }

  get wall() {
    return this.inStates([RUNNING, READY, BLOCKED]);
  }

  /** @param {number[]} states */
  inStates(states) {
    let sums = this.#known.get(String(states));
    if (!sums) {
      const [ns, ...more] = states.map((state) => this.byStack(this.profile.rowsOfState[state]));
      for (const moreNs of more) {
        for (let stack = 0; stack < ns.length; stack++) ns[stack] += moreNs[stack];
      }
      this.#known.set(String(states), (sums = this.sums(ns)));
    }
    return sums;
  }

  /** @param {number} side */
  onSide(side) {
    const key = `side ${side}`;
    const sums = this.#known.get(key) ?? this.sums(this.byStack(this.profile.rowsOfSide(side)));
    this.#known.set(key, sums);
    return sums;
  }

  /** @type {Map<string, ReturnType<Selection['sums']>>} */
  #known = new Map();

  /** @param {Float64Array} byStack */
  sums(byStack) {
    const {tree} = this.profile;
    const byNode = tree.times(byStack);
    return {byStack, byNode, byFunction: tree.byFunction(byNode), ns: byNode.totalNs[ROOT]};
  }
}
