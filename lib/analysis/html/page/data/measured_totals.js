// Sections and calls are measured for a whole thread and phase. When the selection holds part of
// one, their totals are estimated, as in lib/analysis/filter/measured_totals.cpp.

import {getOrCreate, sumOf} from 'page/data/collections.js';
import {durationsOf} from 'page/data/durations.js';
import {NONE} from 'page/data/format.js';
import {nsByRow} from 'page/data/selection.js';

/** @import {Call, CallTotals, Totals} from 'page/data/format.js' */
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
    return sectionTotals.flatMap((totals, i) => {
      const {rows, wasSampled} = this.evidence[i];
      const wholeNs = sumOf(rows, (row) => samples.durationNs[row]);
      const keptNs = sumOf(rows, (row) => selection.rowNs[row]);
      if (keptNs === wholeNs) return [totals];
      if (keptNs === 0) return [];
      const rangeShare = sumOf(rows, (row) => inRangeNs[row]) / wholeNs;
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
 * @returns {CallTotals[]}
 */
export function selectedCallTotals({calls, callTotals}, isSelected) {
  const keyOf = (/** @type {Call | CallTotals} */ row) => `${row.probe} ${row.thread} ${row.phase}`;
  const timeOf = (/** @type {Call[]} */ some) => sumOf(some, (call) => call.duration_ns ?? 0);
  /** @type {Map<string, Call[]>} */
  const heldByKey = new Map();
  for (const call of calls) getOrCreate(heldByKey, keyOf(call), () => []).push(call);

  return callTotals.map((totals) => {
    const held = heldByKey.get(keyOf(totals)) ?? [];
    const kept = held.filter(isSelected);
    if (kept.length === held.length) return totals;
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
    const keptOthers = Math.round((others * typical.filter(isSelected).length) / typical.length);
    const count = singledOut.filter(isSelected).length + keptOthers;
    return scaled(totals, count, count / totals.count);
  });
}
