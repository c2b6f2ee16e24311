// Which part of a histogram of lengths a selection keeps, as in
// lib/analysis/filter/kept_lengths.cpp. Each doubling of length is judged on its own.

import {groupBy, sumOf} from 'page/data/collections.js';
import {NO_DURATIONS} from 'page/data/durations.js';
import {apportion, shareOf} from 'page/data/shares.js';

/** @import {Bucket, Durations} from 'page/data/format.js' */
/** @import {Share} from 'page/data/shares.js' */

/**
 * @typedef {object} Witness
 * @property {'first' | 'slowest' | 'sampled' | 'pass'} kind
 * @property {number} lengthNs
 * @property {boolean} isKept
 */

class Octave {
  /** @type {Record<Witness['kind'], Share>} */
  shares = {
    first: {part: 0, whole: 0},
    slowest: {part: 0, whole: 0},
    sampled: {part: 0, whole: 0},
    pass: {part: 0, whole: 0},
  };
  /** @type {number[]} */
  keptPassesNs = [];

  /**
   * @param {number} number
   * @param {Bucket[]} buckets
   */
  constructor(number, buckets) {
    this.number = number;
    this.buckets = buckets;
    this.lowNs = buckets[0][0];
    this.count = sumOf(buckets, ([, , count]) => count);
  }

  /** @param {Witness} witness */
  add({kind, lengthNs, isKept}) {
    this.shares[kind].whole++;
    if (isKept) this.shares[kind].part++;
    if (isKept && kind === 'pass') this.keptPassesNs.push(lengthNs);
  }

  get fair() {
    const {pass, sampled} = this.shares;
    return pass.whole > sampled.whole ? pass : sampled;
  }

  get singledOut() {
    const {first, slowest} = this.shares;
    return {part: first.part + slowest.part, whole: first.whole + slowest.whole};
  }
}

/** @type {(a: Bucket, b: Bucket) => number} */
const byLowEnd = (a, b) => a[0] - b[0];

/**
 * @param {Bucket[]} histogram
 * @param {Witness[]} witnesses
 */
function sortIntoOctaves(histogram, witnesses) {
  const bitWidth = (/** @type {Bucket} */ [lowNs]) => (lowNs === 0 ? 0 : lowNs.toString(2).length);
  const groups = groupBy([...histogram].sort(byLowEnd), bitWidth);
  const octaves = [...groups].map(([number, buckets]) => new Octave(number, buckets));
  for (const witness of witnesses) {
    let place = octaves.length - 1;
    while (place > 0 && octaves[place].lowNs > witness.lengthNs) place--;
    octaves[place].add(witness);
  }
  return octaves;
}

/**
 * For the lengths of an octave that were not singled out.
 * @param {Octave[]} octaves
 * @param {Octave} own
 * @returns {Share}
 */
function shareOfOthers(octaves, own) {
  if (own.fair.whole === 0 && own.shares.slowest.whole > 0) return own.shares.slowest;
  const distance = (/** @type {Octave} */ {number}) => Math.abs(number - own.number);
  const nearestFirst = [...octaves].sort((a, b) => distance(a) - distance(b));
  const candidates = [
    ...nearestFirst.map((one) => one.fair),
    ...nearestFirst.map((one) => one.singledOut),
  ];
  return candidates.find(({whole}) => whole > 0) ?? {part: 1, whole: 1};
}

/**
 * @param {Octave[]} octaves
 * @param {Octave} octave
 * @returns {Bucket[]}
 */
function keptBuckets(octaves, octave) {
  const {count, buckets, singledOut} = octave;
  if (octave.shares.pass.whole === count) return octave.keptPassesNs.map((ns) => [ns, ns, 1]);
  const {part, whole} = shareOfOthers(octaves, octave);
  const estimate = singledOut.part + shareOf(Math.max(count - singledOut.whole, 0), part, whole);
  return withCount(buckets, Math.min(estimate, count));
}

/**
 * Buckets of the same shape that hold so many lengths.
 * @param {Bucket[]} buckets
 * @param {number} count
 * @returns {Bucket[]}
 */
export function withCount(buckets, count) {
  const counts = apportion(
    count,
    buckets.map((bucket) => bucket[2]),
  );
  return buckets.flatMap(([lowNs, highNs], i) =>
    counts[i] > 0 ? [[lowNs, highNs, counts[i]]] : [],
  );
}

/**
 * There must be a witness, and a bucket.
 * @param {Durations} all
 * @param {Witness[]} witnesses
 * @returns {Durations}
 */
export function estimateKeptLengths(all, witnesses) {
  const octaves = sortIntoOctaves(all.histogram, witnesses);
  const histogram = octaves.flatMap((octave) => keptBuckets(octaves, octave)).sort(byLowEnd);
  if (histogram.length === 0) return NO_DURATIONS;

  const within = (/** @type {number} */ ns) =>
    all.max_ns === 0 ? ns : Math.max(Math.min(ns, all.max_ns), all.min_ns);
  const timeOf = (/** @type {Bucket[]} */ buckets) =>
    sumOf(buckets, ([low, high, count]) => Math.floor((within(low) + within(high)) / 2) * count);
  const maxNs = within(histogram[histogram.length - 1][1]);
  // A share, not a sum, since recursive calls overlap.
  const shareNs = shareOf(all.total_ns, timeOf(histogram), timeOf(all.histogram));
  const totalNs = Math.min(Math.max(shareNs, maxNs), all.total_ns);
  return {total_ns: totalNs, min_ns: within(histogram[0][0]), max_ns: maxNs, histogram};
}
