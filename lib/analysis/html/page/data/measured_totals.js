// Sections and calls are measured for a whole thread and phase. When the selection holds part of
// one, their totals are estimated, as in lib/analysis/filter/measured_totals.cpp.

import {getOrCreate, sumOf} from 'page/data/collections.js';
import {countOf, durationsOf} from 'page/data/durations.js';
import {NONE} from 'page/data/format.js';
import {estimateKeptLengths} from 'page/data/kept_lengths.js';
import {nsByRow} from 'page/data/selection.js';

/** @import {Call, CallTotals, Totals} from 'page/data/format.js' */
/** @import {Witness} from 'page/data/kept_lengths.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/**
 * @template {Totals} Part
 * @param {Part} totals
 * @param {number} count
 * @param {number} timeShare
 * @returns {Part}
 */
function scaled(totals, count, timeShare) {
  const durations = totals.durations && {
    ...totals.durations,
    total_ns: Math.round(totals.durations.total_ns * timeShare),
    histogram: totals.durations.histogram.map(([low, high, n]) => [
      low,
      high,
      (n * count) / totals.count,
    ]),
  };
  return {...totals, count, durations, isEstimate: true};
}

/**
 * The passes of calls or of sections, by that, their thread and their phase.
 * @param {Profile} profile
 * @param {'probe' | 'section'} subject
 * @param {Selection['range']} range Nothing else can tell which of them are kept.
 */
function passesAsWitnesses({passes, hasAllPasses, threadStartNs}, subject, range) {
  /** @type {Map<string, Witness[]>} */
  const witnesses = new Map();
  if (!passes || !range) return witnesses;
  passes[subject]?.forEach((number, row) => {
    const [thread, lengthNs] = [passes.thread[row], passes.duration_ns[row]];
    if (number === NONE || !hasAllPasses[thread]) return;
    const startNs = threadStartNs[thread] + passes.time_ns[row];
    const lastNs = subject === 'probe' ? startNs : startNs + lengthNs - 1;
    const isKept = startNs < range.toNs && lastNs >= range.fromNs;
    const key = `${number} ${thread} ${passes.phase[row]}`;
    getOrCreate(witnesses, key, () => []).push({kind: 'pass', lengthNs, isKept});
  });
  return witnesses;
}

/** Knows which samples bear on each row of section_totals. */
export class SectionSamples {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    const {thread, phase, sectionSet} = profile.samples;
    /** @type {Map<string, number[]>} By section (or NONE, for any), thread and phase. */
    const rowsByKey = new Map();
    const rowsOf = (/** @type {number[]} */ ...key) =>
      getOrCreate(rowsByKey, String(key), () => []);
    /** @type {number[][]} */
    let lists = [];
    for (let row = 0; row < thread.length; row++) {
      if ([thread, phase, sectionSet].some((column) => column[row] !== column[row - 1])) {
        const open = [NONE, ...(profile.sectionSets[sectionSet[row]] ?? [])];
        lists = open.map((section) => rowsOf(section, thread[row], phase[row]));
      }
      for (const list of lists) list.push(row);
    }
    this.evidence = profile.sectionTotals.map(({section, thread, phase}) => {
      const inside = rowsOf(section, thread, phase);
      return {
        wasSampled: inside.length > 0,
        rows: inside.length > 0 ? inside : rowsOf(NONE, thread, phase),
      };
    });
  }

  /**
   * A range takes whole passes, so it changes their count; other filters take part of each pass.
   * A section too short for any sample follows its thread through a range, and otherwise stays.
   * @param {Selection} selection
   */
  selectedTotals(selection) {
    const {sectionTotals, samples} = this.profile;
    const inRangeNs = nsByRow(samples, selection.range);
    const passes = passesAsWitnesses(this.profile, 'section', selection.range);
    return sectionTotals.flatMap((totals, i) => {
      const {rows, wasSampled} = this.evidence[i];
      const wholeNs = sumOf(rows, (row) => samples.durationNs[row]);
      const keptNs = sumOf(rows, (row) => selection.rowNs[row]);
      if (keptNs === wholeNs) return [totals];
      if (keptNs === 0) return [];
      const rangeShare = sumOf(rows, (row) => inRangeNs[row]) / wholeNs;
      const witnesses = passes.get(`${totals.section} ${totals.thread} ${totals.phase}`);
      if (witnesses && rangeShare < 1 && countOf(totals.durations) > 0) {
        const durations = estimateKeptLengths(totals.durations, witnesses);
        durations.total_ns = Math.round((totals.durations.total_ns * keptNs) / wholeNs);
        return [{...totals, count: countOf(durations), durations, isEstimate: true}];
      }
      const count = totals.count && Math.max(Math.round(totals.count * rangeShare), 1);
      return [scaled(totals, count, wasSampled ? keptNs / wholeNs : rangeShare)];
    });
  }
}

/**
 * Exact where the profile holds every call. Otherwise the first and the slowest calls stand for
 * themselves, and the sampled ones for all others.
 * @param {Profile} profile
 * @param {(call: Call) => boolean} isSelected
 * @param {Selection['range']} range If it alone decides which of a thread's calls are selected.
 * @returns {CallTotals[]}
 */
export function selectedCallTotals(profile, isSelected, range) {
  const {calls, callTotals} = profile;
  const passes = passesAsWitnesses(profile, 'probe', range);
  const keyOf = (/** @type {Call | CallTotals} */ row) => `${row.probe} ${row.thread} ${row.phase}`;
  const timeOf = (/** @type {Call[]} */ some) => sumOf(some, (call) => call.duration_ns ?? 0);
  /** @type {Map<string, Call[]>} */
  const heldByKey = new Map();
  for (const call of calls) getOrCreate(heldByKey, keyOf(call), () => []).push(call);

  return callTotals.map((totals) => {
    const held = heldByKey.get(keyOf(totals)) ?? [];
    const kept = held.filter(isSelected);
    /** @type {Witness[]} */
    const witnesses = held
      .flatMap((call) => {
        const [kind, lengthNs] = [String(call.kept_as), call.duration_ns];
        return lengthNs === undefined ? [] : [{kind, lengthNs, isKept: isSelected(call)}];
      })
      .concat(passes.get(keyOf(totals)) ?? []);
    if (kept.length === held.length && witnesses.every(({isKept}) => isKept)) return totals;
    if (held.length === totals.count) {
      const lengths = durationsOf(kept.flatMap((call) => call.duration_ns ?? []));
      // A share, not a sum, since recursive calls overlap.
      const totalNs = ((totals.durations?.total_ns ?? 0) * timeOf(kept)) / (timeOf(held) || 1);
      return {
        ...totals,
        count: kept.length,
        durations: {...lengths, total_ns: Math.round(totalNs)},
      };
    }
    const sampled = held.filter((call) => call.kept_as === 'sampled');
    const singledOut = held.filter((call) => call.kept_as !== 'sampled');
    const typical = sampled.length > 0 ? sampled : singledOut;
    const others = Math.max(totals.count - singledOut.length, 0);
    const share = typical.length === 0 ? 1 : typical.filter(isSelected).length / typical.length;
    const keptOthers = Math.round(others * share);
    const count = singledOut.filter(isSelected).length + keptOthers;
    const timed = totals.durations ? countOf(totals.durations) : 0;
    if (!totals.durations || timed === 0 || witnesses.length === 0) {
      return scaled(totals, count, count / totals.count);
    }
    const durations = estimateKeptLengths(totals.durations, witnesses);
    const untimed = Math.round((Math.max(totals.count - timed, 0) * count) / totals.count);
    return {...totals, count: countOf(durations) + untimed, durations, isEstimate: true};
  });
}
