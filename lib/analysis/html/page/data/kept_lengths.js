// Which part of a histogram of lengths a selection keeps, as in
// lib/analysis/filter/kept_lengths.cpp. Each doubling of length is judged on its own.

import {getOrCreate, sumOf} from 'page/data/collections.js';

/** @import {Bucket, Durations} from 'page/data/format.js' */

/**
 * @typedef {object} Witness
 * @property {string} kind A call's `kept_as`, or "pass".
 * @property {number} lengthNs
 * @property {boolean} isKept
 */

/** @typedef {{number: number, buckets: Bucket[], witnesses: Witness[]}} Octave */

const octaveOf = (/** @type {Bucket} */ [lowNs]) => (lowNs === 0 ? 0 : lowNs.toString(2).length);
const keptOf = (/** @type {Witness[]} */ witnesses) => witnesses.filter(({isKept}) => isKept);

/** @type {(octave: Octave, ...kinds: string[]) => Witness[]} */
const ofKinds = (octave, ...kinds) => octave.witnesses.filter(({kind}) => kinds.includes(kind));
const singledOut = (/** @type {Octave} */ octave) => ofKinds(octave, 'first', 'slowest');

/** @param {Octave} octave */
function fair(octave) {
  const [passes, sampled] = [ofKinds(octave, 'pass'), ofKinds(octave, 'sampled')];
  return passes.length > sampled.length ? passes : sampled;
}

/**
 * @param {Bucket[]} histogram
 * @param {Witness[]} witnesses
 */
function sortIntoOctaves(histogram, witnesses) {
  const buckets = [...histogram].sort((a, b) => a[0] - b[0]);
  /** @type {Map<number, Octave>} */
  const octaves = new Map();
  for (const bucket of buckets) {
    const number = octaveOf(bucket);
    getOrCreate(octaves, number, () => ({number, buckets: [], witnesses: []})).buckets.push(bucket);
  }
  const sorted = [...octaves.values()];
  for (const witness of witnesses) {
    const octave = sorted.filter(({buckets: [[lowNs]]}) => lowNs <= witness.lengthNs).at(-1);
    (octave ?? sorted[0]).witnesses.push(witness);
  }
  return sorted;
}

/**
 * Those that stand for the lengths of an octave that were not singled out.
 * @param {Octave[]} octaves
 * @param {Octave} own
 */
function witnessesOfOthers(octaves, own) {
  const slowest = ofKinds(own, 'slowest');
  if (fair(own).length === 0 && slowest.length > 0) return slowest;
  const distance = (/** @type {Octave} */ {number}) => Math.abs(number - own.number);
  const nearestFirst = [...octaves].sort((a, b) => distance(a) - distance(b));
  for (const choose of [fair, singledOut]) {
    const nearest = nearestFirst.find((octave) => choose(octave).length > 0);
    if (nearest) return choose(nearest);
  }
  return [];
}

/**
 * @param {Octave[]} octaves
 * @param {Octave} octave
 * @returns {Bucket[]}
 */
function keptBuckets(octaves, octave) {
  const count = sumOf(octave.buckets, (bucket) => bucket[2]);
  const passes = ofKinds(octave, 'pass');
  if (passes.length === count) return keptOf(passes).map(({lengthNs: ns}) => [ns, ns, 1]);

  const others = Math.max(count - singledOut(octave).length, 0);
  const witnesses = witnessesOfOthers(octaves, octave);
  const keptOthers = Math.round((others * keptOf(witnesses).length) / witnesses.length);
  const estimate = Math.min(keptOf(singledOut(octave)).length + keptOthers, count);
  let [soFar, given] = [0, 0];
  return octave.buckets.map(([lowNs, highNs, inBucket]) => {
    soFar += inBucket;
    const piece = Math.round((estimate * soFar) / count) - given;
    given += piece;
    return [lowNs, highNs, piece];
  });
}

/**
 * There must be a witness, and a bucket.
 * @param {Durations} all
 * @param {Witness[]} witnesses
 * @returns {Durations}
 */
export function estimateKeptLengths(all, witnesses) {
  const octaves = sortIntoOctaves(all.histogram, witnesses);
  const histogram = octaves
    .flatMap((octave) => keptBuckets(octaves, octave))
    .filter((bucket) => bucket[2] > 0)
    .sort((a, b) => a[0] - b[0]);
  if (histogram.length === 0) return {total_ns: 0, min_ns: 0, max_ns: 0, histogram};

  const within = (/** @type {number} */ ns) => Math.max(Math.min(ns, all.max_ns), all.min_ns);
  const timeOf = (/** @type {Bucket[]} */ buckets) =>
    sumOf(buckets, ([low, high, count]) => Math.floor((within(low) + within(high)) / 2) * count);
  const maxNs = within(histogram[histogram.length - 1][1]);
  // A share, not a sum, since recursive calls overlap.
  const shareNs = Math.round((all.total_ns * timeOf(histogram)) / (timeOf(all.histogram) || 1));
  const totalNs = Math.min(Math.max(shareNs, maxNs), all.total_ns);
  return {total_ns: totalNs, min_ns: within(histogram[0][0]), max_ns: maxNs, histogram};
}
