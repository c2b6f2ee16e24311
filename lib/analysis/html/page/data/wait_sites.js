// Where threads were blocked and why: the report's waits, as in
// lib/analysis/views/run/report_waits.cpp, but for locks and joins.

import {cacheLast, positionOfLargest} from 'page/data/collections.js';
import {BLOCKED, NONE} from 'page/data/format.js';
import {idleLivesNs} from 'page/data/idle_threads.js';
import {Pairs} from 'page/data/pairs.js';

/** @import {LockWaits} from 'page/data/lock_waits.js' */
/** @import {OwnPaths} from 'page/data/own_paths.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** An idle thread is parked where it spends this share of its life. */
const WHOLE_LIFE_SHARE = 0.9;

/** The samples that may hold work up, each with its pair of a path and a reason. */
const sitesOf = cacheLast((/** @type {Profile} */ profile, /** @type {OwnPaths} */ paths) => {
  const {samples, activities, details} = profile;
  const join = activities.list.findIndex(({name}) => name === 'join');
  const isLock = (/** @type {number} */ kind) =>
    kind !== NONE && details.lock_kinds[kind].is_exclusive;
  const rows = profile.rowsOfState[BLOCKED].filter(
    (row) =>
      samples.isPlaced[row] && samples.activity[row] !== join && !isLock(samples.lockKind[row]),
  );
  const sites = new Pairs(rows.length);
  const siteOf = rows.map((row) =>
    sites.numberOf(paths.ofStack[samples.stack[row]], samples.activity[row]),
  );
  return {rows, sites, siteOf};
});

/**
 * The longest, other than those where only idle threads sit out their lives.
 * @param {Selection} selection
 * @param {LockWaits} lockWaits
 */
export function longestWaitSite(selection, lockWaits) {
  const {profile, rowNs} = selection;
  const {thread, stack} = profile.samples;
  const {rows, sites, siteOf} = sitesOf(profile, profile.ownPaths);
  const idleNs = idleLivesNs(selection, lockWaits);

  const ns = new Float64Array(sites.size);
  const matters = new Uint8Array(sites.size);
  // A thread's rows lie together, so each site only has to remember the last one that came.
  const lastThread = new Int32Array(sites.size).fill(NONE);
  const lastThreadNs = new Float64Array(sites.size);
  const threads = new Int32Array(sites.size);
  const judgeLast = (/** @type {number} */ site) => {
    if (lastThread[site] === NONE) return;
    const lifeNs = idleNs[lastThread[site]];
    if (lifeNs === 0 || lastThreadNs[site] < WHOLE_LIFE_SHARE * lifeNs) matters[site] = 1;
  };
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const site = siteOf[i];
    if (rowNs[row] === 0) continue;
    if (lastThread[site] !== thread[row]) {
      judgeLast(site);
      lastThread[site] = thread[row];
      lastThreadNs[site] = 0;
      threads[site]++;
    }
    lastThreadNs[site] += rowNs[row];
    ns[site] += rowNs[row];
  }
  for (let site = 0; site < sites.size; site++) {
    judgeLast(site);
    ns[site] *= matters[site];
  }

  const site = positionOfLargest(ns);
  if (site === NONE) return null;
  const example = rows.find((row, i) => siteOf[i] === site && rowNs[row] > 0) ?? NONE;
  return {
    ns: ns[site],
    threads: threads[site],
    path: profile.ownPaths.functionsOf(sites.first[site]),
    activity: sites.second[site],
    stack: stack[example],
  };
}
