// The measures of the heap, with their errors, as in lib/analysis/measure/heap.cpp.

import {cacheLast} from 'page/data/collections.js';
import {deathNs, highestMoments, lastMoments} from 'page/data/heap_moments.js';
import {Weights} from 'page/data/weights.js';

/** @import {Sieve} from 'page/data/filters.js' */
/** @import {Measure} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** The truth lies within this many standard deviations, 19 times in 20. */
const ERROR_DEVIATIONS = 2;

/** Marks the blocks that pass the filters, in whichever phase they were born. */
export const siftedBlocks = cacheLast(
  (/** @type {Profile} */ profile, /** @type {Sieve} */ sieve) =>
    sieve.matches(profile.blocks, {phases: profile.phases.map(() => true)}),
);

/**
 * @param {Selection} selection
 * @param {Measure} measure
 * @returns {(row: number) => boolean} Whether a block counts.
 */
function blocksWeighed(selection, measure) {
  const {profile, sieve, phases, range} = selection;
  const {blocks} = profile;
  const kind = Number(measure.name === 'mapped');
  const counts = siftedBlocks(profile, sieve).map((mark, row) =>
    blocks.isMapping[row] === kind ? mark : 0,
  );
  if (!measure.is_level) {
    return (row) => {
      const bornNs = blocks.startNs[row] - blocks.ageNs[row];
      if (range && (bornNs < range.fromNs || bornNs >= range.toNs)) return false;
      return counts[row] === 1 && !blocks.isHeldOver[row] && phases[blocks.phase[row]];
    };
  }
  const moments = measure.is_peak ? highestMoments(selection, counts) : lastMoments(selection);
  return (row) => {
    const ns = moments[profile.phases[blocks.phase[row]].process];
    return counts[row] === 1 && blocks.startNs[row] <= ns && ns < deathNs(blocks, row);
  };
}

/**
 * The samples of all blocks that the command's filters would leave in the profile.
 * @param {Selection} selection
 */
function samplesLeft(selection) {
  const {profile, sieve, phases, range} = selection;
  const {blocks} = profile;
  const sifted = siftedBlocks(profile, sieve);
  const nextKeptStartNs = profile.phases.map(() => Infinity);
  const nextOfProcess = profile.processes.map(() => Infinity);
  for (let phase = phases.length - 1; phase >= 0; phase--) {
    const {process} = profile.phases[phase];
    nextKeptStartNs[phase] = nextOfProcess[process];
    if (phases[phase]) nextOfProcess[process] = profile.phaseSpan(phase).fromNs;
  }
  const {fromNs, toNs} = range ?? {fromNs: -Infinity, toNs: Infinity};
  let samples = 0;
  for (let row = 0; row < sifted.length; row++) {
    const phase = blocks.phase[row];
    const bornNs = blocks.startNs[row] - blocks.ageNs[row];
    const endNs = deathNs(blocks, row);
    const isInPhases = phases[phase] || endNs > nextKeptStartNs[phase];
    const isInRange = bornNs < toNs && (bornNs >= fromNs || endNs > fromNs);
    if (sifted[row] && isInPhases && isInRange) samples += blocks.samples[row];
  }
  return samples;
}

/**
 * @param {Selection} selection
 * @param {Measure} measure
 * @param {Weights} weights
 * @param {{varianceByStack: Float64Array, samples: number}} weighed
 */
function errorOf(selection, measure, weights, {varianceByStack, samples}) {
  const {profile, phases} = selection;
  const gapOf = (/** @type {{process: number}} */ {process}, /** @type {number} */ phase) =>
    phases[phase] ? (profile.processes[process].heap_every_bytes ?? 0) : 0;
  const widestGap = profile.phases.map(gapOf).reduce((a, b) => Math.max(a, b), 0);
  if (measure.name === 'mapped' || widestGap <= 1) return null;

  // The highest of many noisy levels lies further from its truth than any given one does.
  const choices = measure.is_peak ? (samplesLeft(selection) + 1) / (samples + 1) : 1;
  const deviations = ERROR_DEVIATIONS + Math.sqrt(2 * Math.log(choices));
  const variances = new Weights(profile.tree, varianceByStack, weights.byThread);
  // A sample may have been missed.
  const sampleWeight =
    measure.unit === 'bytes' ? widestGap : 1 + variances.ns / Math.max(weights.ns, 1);
  return {
    ofWhole: Math.round(deviations * Math.sqrt(variances.ns + sampleWeight ** 2)),
    ofSelf: variances.byFunction.selfNs.map((variance) =>
      Math.round(deviations * Math.sqrt(variance)),
    ),
  };
}

/**
 * @param {Selection} selection
 * @param {Measure} measure
 */
export function weighBlocks(selection, measure) {
  const {blocks, stacks, threads, tree} = selection.profile;
  const [amounts, seen] =
    measure.unit === 'bytes' ? [blocks.bytes, blocks.size] : [blocks.count, blocks.samples];
  const counts = blocksWeighed(selection, measure);
  const byStack = new Float64Array(stacks.parent.length);
  const byThread = new Float64Array(threads.length);
  const varianceByStack = new Float64Array(stacks.parent.length);
  let samples = 0;
  for (let row = 0; row < amounts.length; row++) {
    if (!counts(row)) continue;
    const amount = amounts[row];
    byStack[blocks.stack[row]] += amount;
    byThread[blocks.thread[row]] += amount;
    // A sample that stands for w of which it is itself s adds w(w - s).
    const variance = (amount * Math.max(amount - seen[row], 0)) / Math.max(blocks.samples[row], 1);
    varianceByStack[blocks.stack[row]] += variance;
    samples += blocks.samples[row];
  }
  const weights = new Weights(tree, byStack, () => byThread);
  weights.error = errorOf(selection, measure, weights, {varianceByStack, samples});
  return weights;
}
