// What a thread was doing: running, ready, or blocked for one of the profile's reasons.

import {rank, sumOf} from 'page/data/collections.js';
import {BLOCKED, NONE, READY, RUNNING} from 'page/data/format.js';

/** @import {Profile} from 'page/data/profile.js' */

/** The theme has this many colours for reasons, beside those of a mutex and of all others. */
const REASON_COLOURS = 5;

const MUTEX = BLOCKED;
const UNKNOWN = MUTEX + 1;

/** @typedef {{name: string, colour: string}} Activity `colour` names a property of the theme. */

export class Activities {
  /** @param {Profile} profile */
  constructor(profile) {
    const reasons = [...new Set(['mutex', 'unknown', ...profile.waits.map((w) => w.reason)])];
    /** @type {Activity[]} It starts with RUNNING, READY, MUTEX and UNKNOWN. */
    this.list = ['running', 'ready', ...reasons].map((name) => ({name, colour: '--wait-other'}));
    const ofWait = profile.waits.map((wait) => MUTEX + reasons.indexOf(wait.reason));

    const {state, wait, thread, durationNs} = profile.samples;
    this.ofRow = new Int32Array(state);
    this.totalNs = new Float64Array(this.list.length);
    this.cpuNsByThread = new Float64Array(profile.threads.length);
    this.isIdle = profile.threads.map(() => false);
    for (const idle of profile.details.idle_threads) this.isIdle[idle] = true;
    for (let row = 0; row < state.length; row++) {
      if (state[row] === BLOCKED)
        this.ofRow[row] = wait[row] === NONE ? UNKNOWN : ofWait[wait[row]];
      if (state[row] === RUNNING) this.cpuNsByThread[thread[row]] += durationNs[row];
      this.totalNs[this.ofRow[row]] += durationNs[row];
    }
    this.wallNs = sumOf(this.totalNs, (ns) => ns);
    // Where no thread did any work, the waiting is all that there is to see.
    const works = (/** @type {{tid: number}} */ {tid}, /** @type {number} */ i) =>
      tid !== 0 && !this.isIdle[i];
    if (!profile.threads.some(works)) this.isIdle.fill(false);

    this.list[RUNNING].colour = '--running';
    this.list[READY].colour = '--ready';
    this.list[MUTEX].colour = '--mutex';
    const commonest = rank(this.totalNs).filter((activity) => activity > UNKNOWN);
    commonest.slice(0, REASON_COLOURS).forEach((activity, place) => {
      this.list[activity].colour = `--wait-${place + 1}`;
    });
  }
}
