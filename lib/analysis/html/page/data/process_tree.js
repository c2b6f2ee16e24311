// Each process under its parent, as in lib/analysis/views/run/process_tree.cpp.

import {groupBy} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';

/** @import {Range} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

/**
 * @typedef {object} Branch
 * @property {number} process
 * @property {number} depth
 * @property {number} self
 * @property {number} total With all below it.
 * @property {Range} life
 */

/**
 * @param {Profile} profile
 * @param {number[]} byStart
 */
function parentsOf({processes}, byStart) {
  // A pid can be used again, so it names the latest process that had it.
  /** @type {Map<string, number>} */
  const latest = new Map();
  const parents = processes.map(() => NONE);
  for (const index of byStart) {
    const {run, host, pid, parent_pid: parentPid} = processes[index];
    const keyOf = (/** @type {number} */ id) => JSON.stringify([run, host, id]);
    const earlier = latest.get(keyOf(pid)) ?? NONE;
    const replaces = processes[earlier]?.ended_by === 'exec';
    parents[index] = replaces ? earlier : (latest.get(keyOf(parentPid)) ?? NONE);
    if (pid !== 0) latest.set(keyOf(pid), index);
  }
  return parents;
}

/**
 * From the start of each process's first phase to the end of its last.
 * @param {Profile} profile
 */
function livesOf(profile) {
  const lives = profile.processes.map(() => ({fromNs: Infinity, toNs: -Infinity}));
  profile.phases.forEach(({process}, phase) => {
    const {fromNs, toNs} = profile.phaseSpan(phase);
    lives[process].fromNs = Math.min(lives[process].fromNs, fromNs);
    lives[process].toNs = Math.max(lives[process].toNs, toNs);
  });
  return lives;
}

/**
 * The processes that have one of the phases, in the order of the tree.
 * @param {Profile} profile
 * @param {boolean[]} phases
 * @param {Float64Array} byThread
 */
export function processTree(profile, phases, byThread) {
  const {processes} = profile;
  const kept = new Set(profile.phases.filter((_, i) => phases[i]).map(({process}) => process));
  const byStart = [...kept].sort(
    (a, b) => processes[a].start_unix_us - processes[b].start_unix_us || a - b,
  );
  const parents = parentsOf(profile, byStart);

  /** @type {Branch[]} */
  const branches = livesOf(profile).map((life, process) => ({
    process,
    life,
    depth: 0,
    self: 0,
    total: 0,
  }));
  profile.threads.forEach(({process}, thread) => (branches[process].self += byThread[thread]));
  for (const index of [...byStart].reverse()) {
    branches[index].total += branches[index].self;
    if (parents[index] !== NONE) branches[parents[index]].total += branches[index].total;
  }

  const children = groupBy(
    byStart.map((index) => branches[index]),
    ({process}) => parents[process],
  );
  const lastFirst = (/** @type {number} */ parent) =>
    (children.get(parent) ?? []).sort((a, b) => b.total - a.total).reverse();
  const inOrder = [];
  const waiting = lastFirst(NONE);
  for (let branch; (branch = waiting.pop());) {
    inOrder.push(branch);
    for (const child of lastFirst(branch.process)) {
      child.depth = branch.depth + 1;
      waiting.push(child);
    }
  }
  return inOrder;
}

/**
 * A branch and all below it.
 * @param {Branch[]} tree
 * @param {Branch} top
 */
export function subtree(tree, top) {
  const start = tree.indexOf(top);
  const end = tree.findIndex(({depth}, i) => i > start && depth <= top.depth);
  return tree.slice(start, end === NONE ? tree.length : end);
}
