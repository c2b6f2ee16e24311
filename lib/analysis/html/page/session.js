// A profile, the state in the address, and the selection that follows from both.

import {cacheLast, marked} from 'page/data/collections.js';
import {FILTER_NAMES, knownFilters, Sieve} from 'page/data/filters.js';
import {BLOCKED} from 'page/data/format.js';
import {idleLivesNs} from 'page/data/idle_threads.js';
import {LockWaits} from 'page/data/lock_waits.js';
import {weigh} from 'page/data/measures.js';
import {threadItems} from 'page/data/pools.js';
import {Selection, SiftedSamples} from 'page/data/selection.js';
import {Address} from 'page/ui/address.js';
import {FRAME_DEFAULTS} from 'page/ui/frame.js';
import {formatterOf, NS_PER_SECOND} from 'page/ui/units.js';

/** @import {Filters} from 'page/data/filters.js' */
/** @import {Range} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

const UNSET = /** @type {number | null} */ (null);
/** More threads than this start with the busiest, since not all of their lanes are in view. */
const FEW_THREADS = 8;

const NO_ITEMS = /** @type {Filters} */ (
  Object.fromEntries(FILTER_NAMES.map((name) => [name, /** @type {string[]} */ ([])]))
);

/** Times are in seconds. All else is as on the command line too. */
export const NO_FILTERS = {from: UNSET, to: UNSET, ...NO_ITEMS};

const DEFAULTS = {
  ...FRAME_DEFAULTS,
  view: 'overview',
  clock: '', // The name of the measure.
  inline: 0, // 1 shows inlined functions as frames.
  ...NO_FILTERS,
  lanes: 'threads',
  order: 'start', // Of the lanes.
  find: '', // Part of the name of the threads or processes to list.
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
  if (from === null || to === null || from < 0) return null;
  const [fromNs, toNs] = [from, to].map((seconds) => Math.round(seconds * NS_PER_SECOND));
  return fromNs < toNs && Number.isSafeInteger(toNs) ? {fromNs, toNs} : null;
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
    this.lockWaits = new LockWaits(profile);
    this.#allSamples = new SiftedSamples(profile, new Sieve(profile, NO_ITEMS));
    const {measure, measures, show_inlined: showInlined} = profile.details;
    const defaults = {
      ...DEFAULTS,
      clock: measure,
      inline: Number(showInlined),
      lanes: profile.processes.length > 1 ? 'processes' : DEFAULTS.lanes,
      order: profile.threads.length > FEW_THREADS ? 'cost' : DEFAULTS.order,
    };
    this.address = new Address(defaults, (state) => ({
      ...state,
      ...knownFilters(profile, state),
      view: views.includes(state.view) ? state.view : DEFAULTS.view,
      clock: measures.some(({name}) => name === state.clock) ? state.clock : measure,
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
    return zoomed && zoomed.fromNs < endNs ? zoomed : whole;
  }

  /** The samples under all filters but the range. */
  get sifted() {
    const filters = FILTER_NAMES.map((name) => [name, this.state[name]]);
    if (filters.every(([, items]) => items.length === 0)) return this.#allSamples;
    return this.#sifted(JSON.stringify(Object.fromEntries(filters)));
  }

  get selection() {
    if (!this.isFiltered) return this.everything;
    return this.#selection(this.sifted, this.range, this.profile.tree);
  }

  /** What is selected without any filter. */
  get everything() {
    return this.#everything(this.profile.tree);
  }

  /** The selection by the chosen measure. */
  get measured() {
    return weigh(this.selection, this.measure);
  }

  /** By which the threads are compared: the chosen measure, but CPU time for their equal lives. */
  get costMeasure() {
    return this.countsWaiting ? this.profile.details.measures[0] : this.measure;
  }

  get isFiltered() {
    return this.range !== null || this.sifted !== this.#allSamples;
  }

  /** Marks the threads that did next to nothing in the whole run, unless no thread did more. */
  idleThreads = cacheLast(() => {
    const isIdle = Array.from(idleLivesNs(this.everything, this.lockWaits), (ns) => ns > 0);
    const someWork = this.profile.threads.some(({tid}, thread) => tid !== 0 && !isIdle[thread]);
    return someWork ? isIdle : isIdle.fill(false);
  });

  /** The values of --thread that leave those out. */
  busyThreadItems = cacheLast(() =>
    threadItems(this.profile, marked(this.idleThreads().map((isIdle) => !isIdle))),
  );

  /** @param {number} fn */
  focusOn(fn) {
    this.address.go({focus: [this.profile.functions[fn].item]});
  }

  /** @param {number} fn */
  exclude(fn) {
    const exclude = [...new Set([...this.state.exclude, this.profile.functions[fn].item])];
    this.address.go({exclude, zoom: '', item: ''});
  }

  #allSamples;

  #range = cacheLast(rangeOf);

  #sifted = cacheLast(
    (/** @type {string} */ filters) =>
      new SiftedSamples(this.profile, new Sieve(this.profile, JSON.parse(filters))),
  );

  /** @type {(sifted: SiftedSamples, range: Range | null, tree: Profile['tree']) => Selection} */
  #selection = cacheLast((sifted, range) => new Selection(this.profile, sifted, range));

  /** @type {(tree: Profile['tree']) => Selection} */
  #everything = cacheLast(() => new Selection(this.profile, this.#allSamples, null));
}
