// Sections are measured for a whole thread and phase. Each filter that cuts through one makes its
// totals an estimate, as in lib/analysis/filter/measured_totals.cpp.

import {cacheLast, getOrCreate} from 'page/data/collections.js';
import {countOf} from 'page/data/durations.js';
import {NONE} from 'page/data/format.js';
import {estimateKeptLengths, withCount} from 'page/data/kept_lengths.js';
import {Pairs} from 'page/data/pairs.js';
import {passesAsWitnesses, totalsKey} from 'page/data/passes.js';
import {IN_RANGE} from 'page/data/selection.js';
import {shareOf} from 'page/data/shares.js';

/** @import {Witness} from 'page/data/kept_lengths.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */
/** @import {Share} from 'page/data/shares.js' */

/** @typedef {Profile['sectionTotals'][number] & {isEstimate?: boolean}} SectionTotals */

/** Sorts the samples into groups by thread, phase and open sections. */
const groupsOf = cacheLast((/** @type {Profile} */ {samples, accounts, sectionSets}) => {
  const pairs = new Pairs(
    Math.min(samples.thread.length, accounts.count * (sectionSets.length + 1)),
  );
  const ofRow = new Int32Array(samples.thread.length);
  for (let row = 0; row < ofRow.length; row++) {
    ofRow[row] = pairs.numberOf(accounts.ofRow(row), samples.sectionSet[row]);
  }
  /** The totals that each group bears on. NONE stands for any section. */
  const keys = Array.from({length: pairs.size}, (_, group) => {
    const account = pairs.first[group];
    const where = {thread: accounts.thread[account], phase: accounts.phase[account]};
    return [NONE, ...(sectionSets[pairs.second[group]] ?? [])].map((section) =>
      totalsKey(section, where),
    );
  });
  return {ofRow, keys};
});

/**
 * The share of its samples that a cut leaves to some totals.
 * @param {string[][]} keys
 * @param {Float64Array} before
 * @param {Float64Array} after
 */
function sharesByKey(keys, before, after) {
  /** @type {Map<string, Share>} */
  const shares = new Map();
  keys.forEach((keysOfGroup, group) => {
    for (const key of before[group] > 0 ? keysOfGroup : []) {
      const share = getOrCreate(shares, key, () => ({part: 0, whole: 0}));
      share.part += after[group];
      share.whole += before[group];
    }
  });
  return shares;
}

/**
 * @param {SectionTotals} totals
 * @param {Share} time
 * @param {Witness[]} witnesses
 */
function withFewerPasses(totals, {part, whole}, witnesses) {
  const timed = countOf(totals.durations);
  if (witnesses.length > 0 && timed > 0) {
    const durations = estimateKeptLengths(totals.durations, witnesses);
    return {...totals, count: countOf(durations), durations};
  }
  const count = Math.max(shareOf(totals.count, part, whole), 1);
  const histogram = withCount(totals.durations.histogram, shareOf(timed, count, totals.count));
  return {...totals, count, durations: {...totals.durations, histogram}};
}

/**
 * A range takes whole passes, so it changes their count; other filters take part of each pass. A
 * section too short for any sample follows its thread through a range, and otherwise stays.
 * @param {SectionTotals} totals
 * @param {Map<string, Share>} shares
 * @param {Map<string, Witness[]> | null} passes Null unless the cut is the range.
 * @returns {SectionTotals[]}
 */
function shrunk(totals, shares, passes) {
  const key = totalsKey(totals.section, totals);
  const share = shares.get(key) ?? shares.get(totalsKey(NONE, totals));
  if (!share || share.part === share.whole) return [totals];
  if (share.part === 0) return [];
  const wholeNs = totals.durations.total_ns;
  const totalNs = passes || shares.has(key) ? shareOf(wholeNs, share.part, share.whole) : wholeNs;
  const counted =
    passes && totals.count > 0 ? withFewerPasses(totals, share, passes.get(key) ?? []) : totals;
  return [{...counted, durations: {...counted.durations, total_ns: totalNs}, isEstimate: true}];
}

/**
 * @param {Selection} selection
 * @returns {SectionTotals[]}
 */
export function selectedSectionTotals(selection) {
  const {profile, sieve} = selection;
  let all = profile.sectionTotals.filter((totals) => selection.holds(totals));
  if (!selection.cutsThreads || all.length === 0) return all;

  const {ofRow, keys} = groupsOf(profile);
  const stages = selection.sumByStage(ofRow, keys.length);
  const sharesAt = (/** @type {number} */ stage) =>
    sharesByKey(keys, stages[stage - 1], stages[stage]);
  const inRange = sharesAt(IN_RANGE);
  const passes = passesAsWitnesses(selection, 'section');
  all = all.flatMap((totals) => shrunk(totals, inRange, passes));

  sieve.steps.forEach(({column, keeps}, step) => {
    const shares = sharesAt(IN_RANGE + 1 + step);
    if (column !== 'sectionSet') {
      all = all.flatMap((totals) => shrunk(totals, shares, null));
      return;
    }
    // The chosen sections stay exact, and others as far as they were open at the same time.
    const seenInside = new Set(profile.sectionSets.filter((_, set) => keeps(set)).flat());
    all = all.flatMap((totals) => {
      if (sieve.sections[totals.section]) return [totals];
      return seenInside.has(totals.section) ? shrunk(totals, shares, null) : [];
    });
  });
  return all;
}
