// A profile, the state in the address, and the selection that follows from both.

import {Activities} from 'page/data/activities.js';
import {cacheLast} from 'page/data/collections.js';
import {BLOCKED, NONE} from 'page/data/format.js';
import {LockWaits} from 'page/data/lock_waits.js';
import {matchingRows, Selection, weighRows} from 'page/data/selection.js';
import {Address} from 'page/ui/address.js';
import {FRAME_DEFAULTS} from 'page/ui/frame.js';
import {formatterOf, NS_PER_SECOND} from 'page/ui/units.js';

/** @import {Measure} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Filters, Range} from 'page/data/selection.js' */

const UNSET = /** @type {number | null} */ (null);

/** Times are in seconds, as on the command line. Other numbers index the profile's tables. */
export const NO_FILTERS = {
  from: UNSET,
  to: UNSET,
  focus: /** @type {string[]} */ ([]),
  exclude: /** @type {string[]} */ ([]),
  thread: UNSET,
  core: UNSET,
  phase: UNSET,
  section: UNSET,
  activity: '',
  busy: 0, // 1 leaves out the idle threads.
};

const DEFAULTS = {
  ...FRAME_DEFAULTS,
  view: 'overview',
  clock: '', // The name of the measure.
  inline: 0, // 1 shows inlined functions as frames.
  ...NO_FILTERS,
  lanes: 'threads',
  left: UNSET, // The ends of the timeline, when it is zoomed in.
  right: UNSET,
  direction: 'down',
  zoom: '', // The functions on the path to the frame that fills the flame graph: "3.17.4".
};

/** @typedef {typeof DEFAULTS} State */

/**
 * @param {number | null} from
 * @param {number | null} to
 * @returns {Range | null}
 */
function rangeOf(from, to) {
  if (from === null || to === null) return null;
  const [fromNs, toNs] = [from, to].map((seconds) => Math.round(seconds * NS_PER_SECOND));
  return fromNs < toNs && Number.isFinite(toNs - fromNs) ? {fromNs, toNs} : null;
}

/** @param {number} ns */
export function toSeconds(ns) {
  return Math.round(ns) / NS_PER_SECOND;
}

export class Session {
  /**
   * @param {Profile} profile
   * @param {string[]} views
   */
  constructor(profile, views) {
    this.profile = profile;
    this.activities = new Activities(profile);
    this.lockWaits = new LockWaits(profile);
    const {measure, measures, show_inlined: showInlined} = profile.details;
    const defaults = {...DEFAULTS, clock: measure, inline: Number(showInlined)};
    this.address = new Address(defaults, (state) => ({
      ...state,
      view: views.includes(state.view) ? state.view : DEFAULTS.view,
      clock: measures.some(({name}) => name === state.clock) ? state.clock : measure,
      thread: indexInto(profile.threads, state.thread),
      phase: indexInto(profile.phases, state.phase),
      section: indexInto(profile.sections, state.section),
    }));
  }

  get state() {
    return this.address.state;
  }

  get measure() {
    const {measures} = this.profile.details;
    return measures.find(({name}) => name === this.state.clock) ?? measures[0];
  }

  get countsWaiting() {
    return this.measure.states.includes(BLOCKED);
  }

  /** Writes an amount of the measure. */
  get format() {
    return formatterOf(this.measure.unit);
  }

  /** The selected range of time, or null for all. */
  get range() {
    return this.#range(this.state.from, this.state.to);
  }

  /** The part of the run that the timeline shows. */
  get window() {
    const {startNs, endNs} = this.profile;
    const whole = {fromNs: startNs, toNs: Math.max(endNs, startNs + 1)};
    const zoomed = rangeOf(this.state.left, this.state.right);
    return zoomed && zoomed.fromNs >= 0 && zoomed.fromNs < endNs ? zoomed : whole;
  }

  /** Marks the samples that pass all filters but the range. */
  get matches() {
    const {focus, exclude, thread, core, phase, section, activity, busy} = this.state;
    /** @type {Filters} */
    const filters = {focus, exclude, thread, core, phase, section, activity, busy};
    return this.#matches(JSON.stringify(filters));
  }

  get selection() {
    return this.#selection(this.matches, this.range, this.profile.tree);
  }

  /** The selection by the chosen measure; empty if the page can't work that out. */
  get measured() {
    const {measure, selection} = this;
    if (measure.side !== NONE) return selection.onSide(measure.side);
    return measure.states.length > 0
      ? selection.inStates(measure.states)
      : this.#ofRows(measure, selection);
  }

  get isFiltered() {
    return this.address.href(NO_FILTERS) !== this.address.href({});
  }

  /** @param {number} fn */
  focusOn(fn) {
    this.address.go({focus: [this.profile.functions[fn].name]});
  }

  /** @param {number} fn */
  exclude(fn) {
    const exclude = [...new Set([...this.state.exclude, this.profile.functions[fn].name])];
    this.address.go({exclude, zoom: '', item: ''});
  }

  #range = cacheLast(rangeOf);

  #ofRows = cacheLast((/** @type {Measure} */ measure, /** @type {Selection} */ selection) => {
    const byStack = weighRows(this, measure, this.state);
    return selection.sums(byStack ?? new Float64Array(this.profile.stacks.parent.length));
  });

  #matches = cacheLast((/** @type {string} */ filters) =>
    matchingRows(this.profile, this.activities, JSON.parse(filters)),
  );

  /** @type {(matches: Uint8Array, range: Range | null, tree: Profile['tree']) => Selection} */
  #selection = cacheLast(
    (matches, range) => new Selection(this.profile, this.activities, matches, range),
  );
}

/**
 * @param {unknown[]} table
 * @param {number | null} index
 */
function indexInto(table, index) {
  return index !== null && index in table ? index : null;
}
