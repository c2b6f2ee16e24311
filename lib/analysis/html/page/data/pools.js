// Threads that share a name but for its number, and the values of --thread that select threads.

import {groupBy, marked} from 'page/data/collections.js';
import {literalItem, matchThreads} from 'page/data/matching.js';

/** @import {Profile} from 'page/data/profile.js' */

/** @param {string} name */
const stemOf = (name) => name.replace(/\d+$/, '');

/**
 * "worker-1" and "worker-2" are the pool "worker-*", as in `sampler report`.
 * @param {Profile} profile
 * @param {Iterable<number>} threads
 */
export function poolsOf(profile, threads) {
  const nameOf = (/** @type {number} */ thread) => {
    const {name, tid, process} = profile.threads[thread];
    if (tid === profile.processes[process].pid) return `${name} (main)`;
    return stemOf(name) === name ? name : `${stemOf(name)}*`;
  };
  return [...groupBy(threads, nameOf)].map(([name, members]) => ({name, threads: members}));
}

/**
 * A name for each pool of these threads if that takes no other, and otherwise their tids.
 * @param {Profile} profile
 * @param {number[]} threads
 */
export function threadItems(profile, threads) {
  const wanted = new Set(threads);
  const items = poolsOf(profile, threads).flatMap((pool) => {
    const {name} = profile.threads[pool.threads[0]];
    const item = literalItem(stemOf(name)) + (stemOf(name) === name ? '' : '*');
    const named = new Set(
      pool.threads.length > 1 && item ? marked(matchThreads(profile, [item])) : [],
    );
    const fits =
      pool.threads.every((one) => named.has(one)) && [...named].every((one) => wanted.has(one));
    return fits ? [item] : pool.threads.map((thread) => String(profile.threads[thread].tid));
  });
  return [...new Set(items)];
}
