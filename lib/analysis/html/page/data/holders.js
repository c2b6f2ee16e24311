// Where a lock's holders were, grouped by function as in lib/analysis/views/run/holders.cpp. A
// group keeps only as many of its callers as leave it its rank.

import {groupBy, sumOf} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';

/** @import {OwnPaths} from 'page/data/own_paths.js' */

/** A function's callers are told apart only if one of them stands for this much of it. */
const LEAST_CALLER_DIVISOR = 4;

/**
 * `rest` is the part of the holder's path that its group doesn't share.
 * @typedef {{wait: number, rest: number, ns: number}} Member
 */

/**
 * @typedef {object} Group
 * @property {number[]} shared Outermost first.
 * @property {Member[]} members
 * @property {number} ns
 * @property {number} rivalNs Of the next lighter group.
 */

/**
 * By the next function outwards, the heaviest first. Paths that end here share no more.
 * @param {Group} group
 * @param {OwnPaths} paths
 * @returns {Group[]}
 */
function splitByCaller({shared, members}, paths) {
  const byFunction = groupBy(members, ({rest}) => (rest === NONE ? NONE : paths.fn[rest]));
  const parts = [...byFunction]
    .sort(([a], [b]) => a - b)
    .map(([fn, alike]) => ({
      shared: fn === NONE ? shared : [fn, ...shared],
      members: fn === NONE ? alike : alike.map((one) => ({...one, rest: paths.caller[one.rest]})),
      ns: sumOf(alike, ({ns}) => ns),
    }))
    .sort((a, b) => b.ns - a.ns);
  return parts.map((part, i) => ({...part, rivalNs: parts[i + 1]?.ns ?? 0}));
}

/**
 * @param {Group} group
 * @param {Group[]} parts
 */
function isWorthSplitting({shared, ns, rivalNs}, parts) {
  const grows = (/** @type {Group} */ part) => part.shared.length > shared.length;
  if (parts.length === 1) return grows(parts[0]);
  if (shared.length === 0) return true;
  const isRecursion = (/** @type {Group} */ part) => grows(part) && shared.includes(part.shared[0]);
  const leastNs = Math.max(rivalNs, Math.floor(ns / LEAST_CALLER_DIVISOR));
  return parts[0].ns >= leastNs && !parts.some(isRecursion);
}

/**
 * For each wait for one lock, the end of its holder's path. A group shares one array.
 * @param {Member[]} members
 * @param {OwnPaths} paths
 */
export function groupHolders(members, paths) {
  /** @type {Map<number, number[]>} */
  const pathOfWait = new Map();
  /** @type {Group[]} */
  const pending = members.length > 0 ? [{shared: [], members, ns: 0, rivalNs: 0}] : [];
  for (let group; (group = pending.pop());) {
    const parts = splitByCaller(group, paths);
    if (isWorthSplitting(group, parts)) {
      parts[0].rivalNs = Math.max(parts[0].rivalNs, group.rivalNs);
      for (const part of parts) pending.push(part);
    } else {
      for (const {wait} of group.members) pathOfWait.set(wait, group.shared);
    }
  }
  return pathOfWait;
}
