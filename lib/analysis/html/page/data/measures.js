// Weighs a selection by any measure: from its samples, from the heap's blocks, or from rows that
// the measure brought along, as the critical path does.

import {getOrCreate} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {weighBlocks} from 'page/data/heap.js';
import {Weights} from 'page/data/weights.js';

/** @import {Measure, MeasureRow} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** A MeasureRow has so many indexes, and then so many amounts. */
const INDEX_FIELDS = 7;
const AMOUNT_FIELDS = 3;

/** @typedef {ReturnType<typeof toColumns>} MeasureRows */

/**
 * @param {Profile} profile
 * @param {MeasureRow[]} rows
 */
function toColumns({threadStartNs, activities}, rows) {
  const startOf = (/** @type {MeasureRow} */ [, thread, , , , , , , timeNs]) =>
    threadStartNs[thread] + timeNs;
  const inOrder = [...rows].sort((a, b) => startOf(a) - startOf(b));
  const [stack, thread, phase, state, core, wait, sectionSet] = Array.from(
    {length: INDEX_FIELDS},
    (_, field) => Int32Array.from(inOrder, (row) => row[field]),
  );
  const [spanNs, , weight] = Array.from({length: AMOUNT_FIELDS}, (_, field) =>
    Float64Array.from(inOrder, (row) => row[INDEX_FIELDS + field]),
  );
  const startNs = Float64Array.from(inOrder, startOf);
  const endNs = startNs.map((ns, row) => ns + spanNs[row]);
  const activity = state.map((one, row) => activities.of(one, wait[row]));
  return {
    stack,
    thread,
    phase,
    core,
    wait,
    sectionSet,
    activity,
    startNs,
    endNs,
    durationNs: weight,
  };
}

/** @type {Map<Measure, MeasureRows>} */
const knownColumns = new Map();

/**
 * A measure's own rows, in order of time. `durationNs` is their weight.
 * @param {Profile} profile
 * @param {Measure} measure
 */
export function rowsOfMeasure(profile, measure) {
  return getOrCreate(knownColumns, measure, () => toColumns(profile, measure.rows));
}

/**
 * Whether it is time of its own, which can be drawn on the threads' lanes.
 * @param {Measure} measure
 */
export function isPath(measure) {
  return measure.unit === 'nanoseconds' && measure.states.length === 0;
}

/**
 * @param {Selection} selection
 * @param {Measure} measure
 */
function whyRowsCantTell({sieve, range}, measure) {
  if (measure.ends_with_thread && sieve.filters.thread.length > 0) {
    return 'In a profile without an exit, a thread chooses another path.';
  }
  const movesMoment = measure.is_peak
    ? !sieve.takesAllAccounts || sieve.steps.length > 0
    : sieve.filters.phase.length > 0;
  return measure.is_level && (range || movesMoment)
    ? 'It is a level, and they move its moment.'
    : '';
}

/**
 * @param {Selection} selection
 * @param {Measure} measure
 */
function weighRows(selection, measure) {
  const {profile, sieve, phases, range} = selection;
  const byStack = new Float64Array(profile.stacks.parent.length);
  const byThread = new Float64Array(profile.threads.length);
  const whyUnknown = whyRowsCantTell(selection, measure);
  const rows = rowsOfMeasure(profile, measure);
  const matches = sieve.matches(rows, {phases});
  const {fromNs, toNs} = range ?? {fromNs: -Infinity, toNs: Infinity};
  for (let row = 0; row < matches.length && !whyUnknown; row++) {
    const start = rows.startNs[row];
    const end = Math.max(rows.endNs[row], start + 1);
    const insideNs = Math.min(end, toNs) - Math.max(start, fromNs);
    if (!matches[row] || insideNs <= 0) continue;
    const whole = rows.durationNs[row];
    // Exact for a row that fills its span, as nearly all do.
    const weight = Math.floor(
      insideNs === end - start ? whole : insideNs * (whole / (end - start)),
    );
    byStack[rows.stack[row]] += weight;
    byThread[rows.thread[row]] += weight;
  }
  return Object.assign(new Weights(profile.tree, byStack, () => byThread), {whyUnknown});
}

/** @type {WeakMap<Selection, Map<Measure, Weights>>} */
const knownWeights = new WeakMap();

/**
 * @param {Selection} selection
 * @param {Measure} measure
 * @returns {Weights}
 */
export function weigh(selection, measure) {
  if (measure.side !== NONE) return selection.onSide(measure.side);
  if (measure.states.length > 0) return selection.inStates(measure.states);
  const known = getOrCreate(knownWeights, selection, () => new Map());
  return getOrCreate(known, measure, () =>
    (measure.is_of_blocks ? weighBlocks : weighRows)(selection, measure),
  );
}
