// The threads that `sampler report` calls idle, as in lib/analysis/views/run/thread_totals.cpp.

import {BLOCKED, NONE, READY, RUNNING} from 'page/data/format.js';

/** @import {LockWaits} from 'page/data/lock_waits.js' */
/** @import {Selection} from 'page/data/selection.js' */

const LEAST_RESTING_SHARE = 0.9;
const MOST_CPU_SHARE = 0.001;
const MOST_HELD_UP_SHARE = 0.01;
const CPU_TO_START_NS = 1e6;

/**
 * For each thread its life if it is idle, and otherwise 0. One that spent its life on a lock is
 * stuck, not idle, and one that holds others up matters too.
 * @param {Selection} selection
 * @param {LockWaits} lockWaits
 */
export function idleLivesNs(selection, lockWaits) {
  const {samples, waits, threads, details} = selection.profile;
  const onLockNs = new Float64Array(threads.length);
  const heldUpNs = new Float64Array(threads.length);
  for (const row of lockWaits.rows) {
    const wait = samples.wait[row];
    if (wait === NONE || !details.lock_kinds[samples.lockKind[row]].is_exclusive) continue;
    onLockNs[samples.thread[row]] += selection.rowNs[row];
    const holder = waits[wait].holder_thread ?? NONE;
    if (holder !== NONE) heldUpNs[holder] += selection.rowNs[row];
  }
  const {byState} = selection.threadTimes();
  return byState[RUNNING].map((cpuNs, thread) => {
    const lifeNs = cpuNs + byState[READY][thread] + byState[BLOCKED][thread];
    const didNothing = cpuNs < CPU_TO_START_NS || cpuNs < MOST_CPU_SHARE * lifeNs;
    const isHarmless = heldUpNs[thread] < MOST_HELD_UP_SHARE * lifeNs;
    const rests = byState[BLOCKED][thread] - onLockNs[thread] >= LEAST_RESTING_SHARE * lifeNs;
    return didNothing && isHarmless && rests ? lifeNs : 0;
  });
}
