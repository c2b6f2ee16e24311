// The filters other than the range of time, as they apply to any table of a profile.

import {NONE, RUNNING} from 'page/data/format.js';
import {
  matchFunctions,
  matchPhases,
  matchProcesses,
  matchSections,
  matchThreads,
} from 'page/data/matching.js';

/** @import {Column} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

/** Each has the values of its flag, and they apply in this order. Empty lets everything pass. */
export const FILTER_FLAGS = {
  process: '--process',
  phase: '--phase',
  thread: '--thread',
  section: '--section',
  core: '--core',
  activity: '--state',
  focus: '--focus',
  exclude: '--exclude',
};

/** @typedef {keyof typeof FILTER_FLAGS} FilterName */
/** @typedef {Record<FilterName, string[]>} Filters */

export const FILTER_NAMES = /** @type {FilterName[]} */ (Object.keys(FILTER_FLAGS));

/**
 * A filter that cuts through the threads' totals.
 * @typedef {object} Step
 * @property {'sectionSet' | 'core' | 'activity' | 'stack'} column
 * @property {(value: number) => boolean} keeps
 */

/**
 * Rows without activities are of running threads.
 * @typedef {Record<'thread' | 'phase' | 'stack' | 'core' | 'sectionSet', Column> & {activity?: Column}} Rows
 */

/**
 * Drops the values that name nothing in the profile, as in a hand-edited address.
 * @param {Profile} profile
 * @param {Filters} filters
 * @returns {Filters}
 */
export function knownFilters(profile, filters) {
  /** @type {(match: import('page/data/matching.js').Match, items: string[]) => string[]} */
  const ifAnyMatches = (match, items) =>
    items.length > 0 && !items.includes('') && match(profile, items).includes(true) ? items : [];
  return {
    process: ifAnyMatches(matchProcesses, filters.process),
    phase: ifAnyMatches(matchPhases, filters.phase),
    thread: ifAnyMatches(matchThreads, filters.thread),
    section: ifAnyMatches(matchSections, filters.section),
    core: filters.core.filter((core) => /^\d+$/.test(core)),
    activity: filters.activity.filter((name) => profile.activities.canSelect(name)),
    focus: ifAnyMatches(matchFunctions, filters.focus),
    exclude: filters.exclude.flatMap((item) => ifAnyMatches(matchFunctions, [item])),
  };
}

/**
 * Marks the stacks with one of the functions. Inlined frames count, be they shown or not.
 * @param {Profile} profile
 * @param {string[]} items
 */
function stacksThrough(profile, items) {
  const {parent} = profile.stacks;
  const isNamed = matchFunctions(profile, items);
  const marks = new Uint8Array(parent.length);
  profile.stackFunctions.forEach((fn, stack) => {
    if (isNamed[fn] || (parent[stack] !== NONE && marks[parent[stack]])) marks[stack] = 1;
  });
  return marks;
}

/**
 * @param {Profile} profile
 * @param {Filters} filters
 * @param {boolean[]} sections
 */
function stepsOf(profile, {section, core, activity, focus, exclude}, sections) {
  /** @type {Step[]} */
  const steps = [];
  if (section.length > 0) {
    const sets = profile.sectionSets.map((set) => set.some((open) => sections[open]));
    steps.push({column: 'sectionSet', keeps: (set) => set !== NONE && sets[set]});
  }
  if (core.length > 0) {
    const cores = core.map(Number);
    steps.push({column: 'core', keeps: (value) => cores.includes(value)});
  }
  if (activity.length > 0) {
    const kept = profile.activities.list.map(({name}) => activity.includes(name));
    steps.push({column: 'activity', keeps: (value) => kept[value]});
  }
  if (focus.length > 0) {
    const focused = stacksThrough(profile, focus);
    steps.push({column: 'stack', keeps: (stack) => focused[stack] === 1});
  }
  for (const item of exclude) {
    const excluded = stacksThrough(profile, [item]);
    steps.push({column: 'stack', keeps: (stack) => excluded[stack] === 0});
  }
  return steps;
}

/** What the filters name in one profile. */
export class Sieve {
  /**
   * @param {Profile} profile
   * @param {Filters} filters
   */
  constructor(profile, filters) {
    this.filters = filters;
    /** @type {(match: import('page/data/matching.js').Match, items: string[]) => boolean[]} */
    const allUnlessNamed = (match, items) =>
      match(profile, items).map((is) => is || items.length === 0);
    const processes = allUnlessNamed(matchProcesses, filters.process);
    this.threads = allUnlessNamed(matchThreads, filters.thread).map(
      (isNamed, thread) => isNamed && processes[profile.threads[thread].process],
    );

    const picksThreads = filters.process.length > 0 || filters.thread.length > 0;
    const keptThreads = profile.threads.filter((_, thread) => this.threads[thread]);
    const withThreads = new Set(keptThreads.map(({process}) => process));
    this.phases = allUnlessNamed(matchPhases, filters.phase).map(
      (isNamed, phase) =>
        isNamed && (!picksThreads || withThreads.has(profile.phases[phase].process)),
    );
    this.takesAllAccounts = !picksThreads && filters.phase.length === 0;

    this.sections = matchSections(profile, filters.section);
    this.steps = stepsOf(profile, filters, this.sections);
  }

  /**
   * For each row, how many steps it passes before one drops it.
   * @param {Rows} rows
   */
  stepsPassed(rows) {
    const passed = new Uint16Array(rows.thread.length);
    this.steps.forEach(({column, keeps}, step) => {
      const values = rows[column] ?? new Int8Array(passed.length).fill(RUNNING);
      for (let row = 0; row < passed.length; row++) {
        if (passed[row] === step && keeps(values[row])) passed[row]++;
      }
    });
    return passed;
  }

  /**
   * Marks the rows that pass.
   * @param {Rows} rows
   * @param {{passed?: Uint16Array, phases?: boolean[]}} [known]
   */
  matches(rows, {passed = this.stepsPassed(rows), phases = this.phases} = {}) {
    const {threads, steps} = this;
    const {thread, phase} = rows;
    const marks = new Uint8Array(passed.length);
    for (let row = 0; row < marks.length; row++) {
      if (passed[row] === steps.length && threads[thread[row]] && phases[phase[row]])
        marks[row] = 1;
    }
    return marks;
  }
}
