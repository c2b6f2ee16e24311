// Shares of whole numbers, rounded as in lib/analysis/filter/shares.h.

import {sumOf} from 'page/data/collections.js';

/** @typedef {{part: number, whole: number}} Share */

/**
 * Any share of nothing is all of it.
 * @param {number} value
 * @param {number} part
 * @param {number} whole
 */
export function shareOf(value, part, whole) {
  return part === whole || whole === 0 ? value : Math.round((value * part) / whole);
}

/**
 * Splits a total in proportion to weights, so that the pieces add up exactly. If the weights are
 * all 0, so are the pieces.
 * @param {number} total
 * @param {number[]} weights
 */
export function apportion(total, weights) {
  const whole = sumOf(weights, (weight) => weight);
  if (whole === 0) return weights;
  let soFar = 0;
  let given = 0;
  return weights.map((weight) => {
    soFar += weight;
    const piece = shareOf(total, soFar, whole) - given;
    given += piece;
    return piece;
  });
}
