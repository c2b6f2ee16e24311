// Who waited for which lock, and for how long, as in lib/analysis/views/run/locks.cpp.

import {getOrCreate, positionsByGroup, rank} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {groupHolders} from 'page/data/holders.js';
import {Pairs} from 'page/data/pairs.js';

/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** Rows of one thread on one lock that lie closer than this are one wait. */
const SAME_WAIT_GAP_NS = 1000;

/**
 * The time that one call path waited while another held the lock.
 * @typedef {object} Contention
 * @property {number[]} waiterPath
 * @property {number[]} holderPath Empty if it is unknown.
 * @property {Set<number>} holderThreads
 * @property {number} ns
 */

export class LockWaits {
  /** @param {Profile} profile */
  constructor(profile) {
    const {samples, waits, details} = profile;
    this.profile = profile;
    const rows = [];
    for (let row = 0; row < samples.lockKind.length; row++) {
      if (samples.lockKind[row] !== NONE) rows.push(row);
    }
    /** The samples that wait for a lock, a semaphore or a futex. */
    this.rows = new Int32Array(rows);

    const pairs = new Pairs(rows.length);
    /** Indexes `locks`, where it isn't NONE in lockKind. */
    this.lockOfRow = new Int32Array(samples.lockKind.length);
    for (const row of rows) {
      const kind = samples.lockKind[row];
      const lock = details.lock_kinds[kind].has_address ? waits[samples.wait[row]]?.lock : NONE;
      this.lockOfRow[row] = pairs.numberOf(lock ?? NONE, kind);
    }
    /** All locks of a kind that has no address count as one. */
    this.locks = Array.from({length: pairs.size}, (_, lock) => ({
      name: profile.locks[pairs.first[lock]]?.name ?? '[unknown]',
      kind: details.lock_kinds[pairs.second[lock]],
      address: pairs.first[lock],
    }));

    /** @type {(count: number, groupOf: (row: number) => number) => Int32Array[]} */
    const rowsBy = (count, groupOf) =>
      positionsByGroup(this.rows.map(groupOf), count).map((group) =>
        group.map((i) => this.rows[i]),
      );
    this.rowsOfLock = rowsBy(pairs.size, (row) => this.lockOfRow[row]);
    /** For each thread, the samples of those that waited for a lock that it held. */
    this.rowsOfHolder = rowsBy(profile.threads.length, (row) => this.#holderThreadOf(row));
  }

  /** @param {number} row */
  #holderThreadOf(row) {
    const wait = this.profile.samples.wait[row];
    return wait === NONE ? NONE : (this.profile.waits[wait].holder_thread ?? NONE);
  }

  /**
   * The locks that were waited for, longest first. Semaphores and futexes, on which a thread may as
   * well be waiting for work, come last.
   * @param {Selection} selection
   */
  ranked(selection) {
    const ns = selection.sumBy(this.lockOfRow, this.locks.length, this.rows);
    const isExclusive = (/** @type {number} */ lock) => Number(this.locks[lock].kind.is_exclusive);
    return {ns, locks: rank(ns).sort((a, b) => isExclusive(b) - isExclusive(a))};
  }

  /**
   * @param {Selection} selection
   * @param {number} lock
   */
  #holderPaths({rowNs}, lock) {
    const {samples, waits, ownPaths} = this.profile;
    const nsOfWait = new Float64Array(waits.length);
    const {address} = this.locks[lock];
    this.locks.forEach((other, i) => {
      if (other.address !== address) return;
      for (const row of this.rowsOfLock[i]) {
        if (samples.wait[row] !== NONE) nsOfWait[samples.wait[row]] += rowNs[row];
      }
    });
    const members = rank(nsOfWait).flatMap((wait) => {
      const stack = waits[wait].holder_stack ?? NONE;
      return stack === NONE ? [] : [{wait, rest: ownPaths.ofStack[stack], ns: nsOfWait[wait]}];
    });
    return groupHolders(members, ownPaths);
  }

  /**
   * A lock's longest contentions, longest first.
   * @param {Selection} selection
   * @param {number} lock
   * @param {number} most
   */
  contentions(selection, lock, most) {
    const {samples, waits, ownPaths} = this.profile;
    const pathOfWait = this.#holderPaths(selection, lock);
    /** @type {Map<number[] | number, number>} Without a path, the thread tells holders apart. */
    const holderNumbers = new Map();
    const holderOfWait = waits.map(({holder_thread: thread = NONE}, wait) =>
      getOrCreate(holderNumbers, pathOfWait.get(wait) ?? thread, () => holderNumbers.size),
    );

    const rows = this.rowsOfLock[lock].filter((row) => selection.rowNs[row] > 0);
    const pairs = new Pairs(rows.length);
    const ns = new Float64Array(rows.length);
    const pairOfRow = rows.map((row) => {
      const holder = samples.wait[row] === NONE ? NONE : holderOfWait[samples.wait[row]];
      const pair = pairs.numberOf(ownPaths.ofStack[samples.stack[row]], holder);
      ns[pair] += selection.rowNs[row];
      return pair;
    });

    /** @type {Map<number, Contention>} */
    const longest = new Map();
    for (const pair of rank(ns).slice(0, most)) {
      const waiterPath = ownPaths.functionsOf(pairs.first[pair]);
      longest.set(pair, {waiterPath, holderPath: [], holderThreads: new Set(), ns: ns[pair]});
    }
    rows.forEach((row, i) => {
      const contention = longest.get(pairOfRow[i]);
      if (!contention) return;
      contention.holderPath = pathOfWait.get(samples.wait[row]) ?? [];
      if (this.#holderThreadOf(row) !== NONE)
        contention.holderThreads.add(this.#holderThreadOf(row));
    });
    return [...longest.values()];
  }

  /**
   * A lock's time by the function that waited, and by the one that held it.
   * @param {Selection} selection
   * @param {number} lock
   */
  blame(selection, lock) {
    const {samples, waits, functions, ownPaths} = this.profile;
    const holderOfWait = waits.map(({holder_stack: stack = NONE}) =>
      stack === NONE ? NONE : ownPaths.fn[ownPaths.ofStack[stack]],
    );
    const waiterNs = new Float64Array(functions.length);
    const holderNs = new Float64Array(functions.length);
    for (const row of this.rowsOfLock[lock]) {
      const holder = samples.wait[row] === NONE ? NONE : holderOfWait[samples.wait[row]];
      waiterNs[ownPaths.fn[ownPaths.ofStack[samples.stack[row]]]] += selection.rowNs[row];
      if (holder !== NONE) holderNs[holder] += selection.rowNs[row];
    }
    return {waiterNs, holderNs};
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
