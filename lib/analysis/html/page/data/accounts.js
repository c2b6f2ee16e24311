// The kernel's totals for each thread in each phase, kept in step with the samples under a filter
// as in lib/analysis/filter/thread_accounting.cpp. Very short threads share their samples: one has
// a surplus, and others a deficit.

import {groupBy, sumOf} from 'page/data/collections.js';
import {BLOCKED, NONE, READY, RUNNING, SYSTEM, USER} from 'page/data/format.js';
import {Pairs} from 'page/data/pairs.js';
import {apportion, shareOf} from 'page/data/shares.js';

/** @import {PackedSamples, ProfileJson} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

const STATES = [RUNNING, READY, BLOCKED];
/** An account's samples are summed in cells: one for each state, and then one for each side. */
const FIRST_SIDE = STATES.length;
const CELLS = FIRST_SIDE + 2;

/** @typedef {{byState: Float64Array[], systemNs: Float64Array}} Times By account or by thread. */

/**
 * @param {Float64Array} cells
 * @param {number} account
 * @param {number} state
 */
function sampledNs(cells, account, state) {
  const first = account * CELLS;
  if (state !== RUNNING) return cells[first + state];
  return (
    cells[first + RUNNING] + cells[first + FIRST_SIDE + USER] + cells[first + FIRST_SIDE + SYSTEM]
  );
}

/**
 * @param {number} count
 * @returns {Times}
 */
function noTimes(count) {
  return {byState: STATES.map(() => new Float64Array(count)), systemNs: new Float64Array(count)};
}

export class Accounts {
  /**
   * @param {ProfileJson} json
   * @param {PackedSamples} samples
   */
  constructor({thread_totals: totals, threads, phases}, {thread, phase, state, side}) {
    const most = Math.min(threads.length * phases.length, totals.length + thread.length);
    this.pairs = new Pairs(most);
    for (const row of totals) this.pairs.numberOf(row.thread, row.phase);
    this.cellOfRow = new Int32Array(thread.length);
    for (let row = 0, account = NONE; row < thread.length; row++) {
      if (row === 0 || thread[row] !== thread[row - 1] || phase[row] !== phase[row - 1]) {
        account = this.pairs.numberOf(thread[row], phase[row]);
      }
      const cell = side[row] === NONE ? state[row] : FIRST_SIDE + side[row];
      this.cellOfRow[row] = account * CELLS + cell;
    }
    this.count = this.pairs.size;
    this.cellCount = this.count * CELLS;
    this.thread = this.pairs.first.subarray(0, this.count);
    this.phase = this.pairs.second.subarray(0, this.count);
    this.threadCount = threads.length;
    /** The accounts that balance each other. */
    this.ofPhase = groupBy(this.phase.keys(), (account) => this.phase[account]);

    this.kernel = noTimes(this.count);
    totals.forEach((row, account) => {
      this.kernel.byState[RUNNING][account] = row.user_ns + row.system_ns;
      this.kernel.byState[READY][account] = row.ready_ns;
      this.kernel.byState[BLOCKED][account] = row.blocked_ns;
      this.kernel.systemNs[account] = row.system_ns;
    });
  }

  /** @param {number} row Of the samples. */
  ofRow(row) {
    return Math.floor(this.cellOfRow[row] / CELLS);
  }

  /**
   * After whole threads were removed, the kernel's totals of the others are the truth: trims the
   * surpluses that lost their deficits, and gives deficits that lost their surplus to [unsampled].
   * @param {Profile} profile
   * @param {boolean[]} isKept For each account.
   * @param {Float64Array} durationNs Of each sample; it is changed.
   */
  fitSamples({samples, rowsOfThread}, isKept, durationNs) {
    const cells = new Float64Array(this.cellCount);
    for (let row = 0; row < durationNs.length; row++) cells[this.cellOfRow[row]] += durationNs[row];

    for (const state of STATES) {
      for (const [account, changeNs] of this.#corrections(cells, state, isKept)) {
        const rows = [...rowsOfThread[this.thread[account]]].filter(
          (row) => this.ofRow(row) === account && samples.state[row] === state,
        );
        const isSpare = (/** @type {number} */ row) =>
          !samples.isPlaced[row] && durationNs[row] === 0;
        if (changeNs > 0) {
          durationNs[rows.find(isSpare) ?? NONE] = changeNs;
          continue;
        }
        const wantedNs = sampledNs(cells, account, state) + changeNs;
        const trimmedNs = apportion(
          wantedNs,
          rows.map((row) => durationNs[row]),
        );
        rows.forEach((row, i) => (durationNs[row] = trimmedNs[i]));
      }
    }
  }

  /**
   * @param {Float64Array} cells
   * @param {number} state
   * @param {boolean[]} isKept
   * @returns {Generator<[account: number, changeNs: number]>}
   */
  *#corrections(cells, state, isKept) {
    for (const all of this.ofPhase.values()) {
      const pool = all.filter((account) => isKept[account]);
      const lacksNs = pool.map(
        (one) => this.kernel.byState[state][one] - sampledNs(cells, one, state),
      );
      const lackNs = sumOf(lacksNs, (ns) => ns);
      const sign = Math.sign(lackNs);
      const amounts = apportion(
        Math.abs(lackNs),
        lacksNs.map((ns) => Math.max(sign * ns, 0)),
      );
      for (const [i, ns] of amounts.entries()) if (ns > 0) yield [pool[i], sign * ns];
    }
  }

  /**
   * Each thread's times, after the samples have gone through some stages.
   * @param {boolean[]} isKept For each account.
   * @param {Float64Array[]} stages Sums by cell: of the kept accounts whole, and after each cut.
   */
  threadTimes(isKept, stages) {
    const times = {
      byState: this.kernel.byState.map((ns) => ns.slice()),
      systemNs: this.kernel.systemNs.slice(),
    };
    const pools = [...this.ofPhase.values()].map((all) => all.filter((account) => isKept[account]));
    for (let stage = 1; stage < stages.length; stage++) {
      for (const pool of pools) {
        for (const state of STATES) shrink(times, pool, state, stages[stage - 1], stages[stage]);
      }
    }

    const sums = noTimes(this.threadCount);
    for (const account of pools.flat()) {
      const thread = this.thread[account];
      for (const state of STATES) sums.byState[state][thread] += times.byState[state][account];
      sums.systemNs[thread] += times.systemNs[account];
    }
    return sums;
  }
}

/**
 * What remains of the surpluses goes to the deficits.
 * @param {Times} times
 * @param {number[]} pool
 * @param {number} state
 * @param {Float64Array} before
 * @param {Float64Array} after
 */
function shrink({byState, systemNs}, pool, state, before, after) {
  const kernelNs = byState[state];
  const ownNs = pool.map((account) => {
    const wholeNs = sampledNs(before, account, state);
    return shareOf(Math.min(wholeNs, kernelNs[account]), sampledNs(after, account, state), wholeNs);
  });
  const sharedNs = sumOf(pool.keys(), (i) => sampledNs(after, pool[i], state) - ownNs[i]);
  const deficitsNs = pool.map((one) => Math.max(kernelNs[one] - sampledNs(before, one, state), 0));
  const receivedNs = apportion(sharedNs, deficitsNs);

  pool.forEach((account, i) => {
    const ns = ownNs[i] + receivedNs[i];
    if (state === RUNNING) {
      const inProportionNs = shareOf(systemNs[account], ns, kernelNs[account]);
      systemNs[account] = systemBySamples(account, ns, before, after) ?? inProportionNs;
    }
    kernelNs[account] = ns;
  });
}

/**
 * What a filter keeps of a thread may have another share of system time than the whole. Null if
 * the kept samples don't tell.
 * @param {number} account
 * @param {number} cpuNs
 * @param {Float64Array} before
 * @param {Float64Array} after
 */
function systemBySamples(account, cpuNs, before, after) {
  const keptNs = sampledNs(after, account, RUNNING);
  const systemNs = after[account * CELLS + FIRST_SIDE + SYSTEM];
  const knownNs = systemNs + after[account * CELLS + FIRST_SIDE + USER];
  const isCut = keptNs !== sampledNs(before, account, RUNNING);
  return isCut && knownNs > keptNs / 2 ? shareOf(cpuNs, systemNs, knownNs) : null;
}
