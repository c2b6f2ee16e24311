// Sums and percentiles of duration histograms, as in lib/analysis/profile/durations.cpp.

import {getOrCreate, sumOf} from 'page/data/collections.js';

/** @import {Bucket, Durations} from 'page/data/format.js' */

export const MEDIAN = 0.5;
export const P99 = 0.99;
/** Of the longest to the shortest length in a bucket that the page makes itself. */
const BUCKET_RATIO = 1.005;

/** @type {Durations} */
export const NO_DURATIONS = {total_ns: 0, min_ns: 0, max_ns: 0, histogram: []};

/** @param {Durations} durations */
export function countOf(durations) {
  return sumOf(durations.histogram, ([, , count]) => count);
}

/**
 * @param {Durations[]} parts
 * @returns {Durations}
 */
export function joinDurations(parts) {
  const filled = parts.filter((part) => countOf(part) > 0);
  /** @type {Map<string, Bucket>} */
  const buckets = new Map();
  for (const [low, high, count] of filled.flatMap((part) => part.histogram)) {
    getOrCreate(buckets, `${low} ${high}`, () => /** @type {Bucket} */ ([low, high, 0]))[2] +=
      count;
  }
  const maxNs = filled.reduce((ns, part) => Math.max(ns, part.max_ns), 0);
  return {
    total_ns: sumOf(parts, (part) => part.total_ns),
    min_ns: filled.reduce((ns, part) => Math.min(ns, part.min_ns), maxNs),
    max_ns: maxNs,
    histogram: [...buckets.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]),
  };
}

/**
 * @param {number[]} lengthsNs
 * @returns {Durations}
 */
export function durationsOf(lengthsNs) {
  const sorted = new Float64Array(lengthsNs).sort();
  /** @type {Bucket[]} */
  const histogram = [];
  for (const ns of sorted) {
    const last = histogram.at(-1);
    if (last && ns <= last[0] * BUCKET_RATIO) [last[1], last[2]] = [ns, last[2] + 1];
    else histogram.push([ns, ns, 1]);
  }
  const totalNs = sumOf(lengthsNs, (ns) => ns);
  return {total_ns: totalNs, min_ns: sorted[0] ?? 0, max_ns: sorted.at(-1) ?? 0, histogram};
}

/**
 * The length that a fraction of the lengths don't exceed, or null if there are none.
 * @param {Durations} durations
 * @param {number} fraction
 */
export function percentile(durations, fraction) {
  const {min_ns: minNs, max_ns: maxNs, histogram} = durations;
  const total = countOf(durations);
  if (total === 0) return null;
  let rank = Math.ceil(fraction * total);
  if (rank >= total) return maxNs;
  if (rank <= 1) return minNs;
  for (const [lowNs, highNs, count] of histogram) {
    if (rank <= count) {
      const [fromNs, toNs] = [Math.max(lowNs, minNs), Math.min(highNs, maxNs)];
      return Math.min(fromNs + Math.trunc(((rank - 0.5) / count) * (toNs - fromNs)), maxNs);
    }
    rank -= count;
  }
  return maxNs;
}
