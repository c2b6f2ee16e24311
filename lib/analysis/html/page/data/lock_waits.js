// Who waited for which lock, and for how long.

import {getOrCreate, positionsByGroup, rank} from 'page/data/collections.js';
import {BLOCKED, NONE} from 'page/data/format.js';

/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** Rows of one thread on one lock that lie closer than this are one wait. */
const SAME_WAIT_GAP_NS = 1000;

/**
 * The time that one call path waited while another held the lock.
 * @typedef {object} Contention
 * @property {number} waiterStack
 * @property {number[]} holderPath Empty if it is unknown.
 * @property {Set<number>} holderThreads
 * @property {number} ns
 */

export class LockWaits {
  /** @param {Profile} profile */
  constructor(profile) {
    const {samples, waits, locks, tree} = profile;
    this.profile = profile;
    const lockOfWait = waits.map(({lock = NONE}) => (profile.lockKinds[lock] ? lock : NONE));
    this.lockOfRow = samples.wait.map((wait) => lockOfWait[wait] ?? NONE);
    this.rowsOfLock = positionsByGroup(this.lockOfRow, locks.length);
    this.rows = profile.rowsOfState[BLOCKED].filter((row) => this.lockOfRow[row] !== NONE);
    const holderOfRow = samples.wait.map((wait) =>
      wait === NONE ? NONE : (waits[wait].holder_thread ?? NONE),
    );
    /** For each thread, the samples of those that waited for a lock that it held. */
    this.rowsOfHolder = positionsByGroup(holderOfRow, profile.threads.length);

    /** @type {Map<string, number>} */
    const holders = new Map();
    const holderOfWait = profile.holderPaths.map((path) =>
      getOrCreate(holders, String(path), () => holders.size),
    );
    /** Numbers each lock's pairs of a waiter's and a holder's call path. */
    this.pairOfRow = new Int32Array(profile.sampleCount);
    this.pairCounts = this.rowsOfLock.map((rows) => {
      /** @type {Map<number, number>} */
      const pairs = new Map();
      for (const row of rows) {
        const holder = holderOfWait[samples.wait[row]];
        const key = holder * tree.size + tree.nodeOfStack[samples.stack[row]];
        this.pairOfRow[row] = getOrCreate(pairs, key, () => pairs.size);
      }
      return pairs.size;
    });
  }

  /** @param {Selection} selection */
  nsByLock(selection) {
    return selection.sumBy(this.lockOfRow, this.rowsOfLock.length, this.rows);
  }

  /**
   * A lock's longest contentions, longest first.
   * @param {Selection} selection
   * @param {number} lock
   * @param {number} most
   */
  contentions(selection, lock, most) {
    const {samples, waits} = this.profile;
    const rows = this.rowsOfLock[lock];
    const ns = selection.sumBy(this.pairOfRow, this.pairCounts[lock], rows);
    /** @type {Map<number, Contention>} */
    const longest = new Map();
    for (const pair of rank(ns).slice(0, most)) {
      const holderThreads = new Set();
      longest.set(pair, {waiterStack: NONE, holderPath: [], holderThreads, ns: ns[pair]});
    }
    for (const row of rows) {
      const contention = longest.get(this.pairOfRow[row]);
      if (!contention || selection.rowNs[row] === 0) continue;
      const wait = waits[samples.wait[row]];
      contention.waiterStack = samples.stack[row];
      contention.holderPath = this.profile.holderPaths[samples.wait[row]];
      if (wait.holder_thread !== undefined) contention.holderThreads.add(wait.holder_thread);
    }
    return [...longest.values()];
  }

  /**
   * The lengths of single waits, as far as looks at the threads can tell them apart.
   * @param {Selection} selection
   * @param {number} lock
   */
  lengthsNs(selection, lock) {
    const {thread, startNs, endNs} = this.profile.samples;
    /** @type {number[]} */
    const lengths = [];
    let before = NONE;
    for (const row of this.rowsOfLock[lock]) {
      const ns = selection.rowNs[row];
      if (ns === 0) continue;
      const goesOn =
        before !== NONE &&
        thread[before] === thread[row] &&
        startNs[row] - endNs[before] < SAME_WAIT_GAP_NS;
      if (goesOn) lengths[lengths.length - 1] += ns;
      else lengths.push(ns);
      before = row;
    }
    return lengths;
  }
}
