// The moments at which the heap's levels are taken, one for each process, as in
// lib/analysis/measure/heap_moments.cpp. A process without one has NaN.

import {NONE} from 'page/data/format.js';

/** @import {Blocks} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Selection} from 'page/data/selection.js' */

/**
 * @param {Blocks} blocks
 * @param {number} row
 */
export function deathNs({startNs, lifeNs}, row) {
  return lifeNs[row] === NONE ? Infinity : startNs[row] + lifeNs[row];
}

/** @param {Selection} selection */
function keptStretches(selection) {
  const {profile, phases} = selection;
  return profile.phases
    .map(({process}, phase) => ({process, ...selection.clipped(profile.phaseSpan(phase))}))
    .filter(({fromNs, toNs}, phase) => phases[phase] && fromNs < toNs);
}

/**
 * Of the programs that one process ran, only the one that ranks highest keeps its moment.
 * @param {Profile} profile
 * @param {ArrayLike<number>} ranks
 * @param {Float64Array} moments
 */
function keepOneForEachPid({processes}, ranks, moments) {
  /** @type {Map<string, number>} */
  const best = new Map();
  processes.forEach((process, index) => {
    if (Number.isNaN(moments[index])) return;
    const key = JSON.stringify([process.run, process.host, process.pid]);
    const rival = best.get(key) ?? index;
    const earlier =
      processes[rival].start_unix_us < process.start_unix_us ? processes[rival] : process;
    // The pid may also have been given out again.
    const isSameProcess = rival !== index && earlier.ended_by === 'exec';
    const loses = isSameProcess && ranks[index] <= ranks[rival];
    if (isSameProcess) moments[loses ? index : rival] = NaN;
    if (!loses) best.set(key, index);
  });
  return moments;
}

/** @param {Selection} selection */
export function lastMoments(selection) {
  const {profile} = selection;
  const moments = new Float64Array(profile.processes.length).fill(NaN);
  for (const {process, toNs} of keptStretches(selection)) {
    if (!(moments[process] >= toNs)) moments[process] = toNs - 1;
  }
  const starts = profile.processes.map((process) => process.start_unix_us);
  return keepOneForEachPid(profile, starts, moments);
}

/**
 * @param {Selection} selection
 * @param {Uint8Array} counts Marks the blocks that count.
 */
export function highestMoments(selection, counts) {
  const {profile} = selection;
  const {blocks} = profile;
  const {startNs, lifeNs, byDeath, bytes, phase} = blocks;
  const processOfPhase = profile.phases.map(({process}) => process);
  const perProcess = (/** @type {number} */ value) =>
    new Float64Array(profile.processes.length).fill(value);
  const [level, highest, openUntilNs, moments] = [0, -1, -Infinity, NaN].map(perProcess);

  let born = 0;
  let died = 0;
  /** @type {(process: number, ns: number) => void} */
  const consider = (process, ns) => {
    if (ns >= openUntilNs[process] || level[process] <= highest[process]) return;
    highest[process] = level[process];
    moments[process] = ns;
  };
  const buryUntil = (/** @type {number} */ ns) => {
    for (; died < byDeath.length && deathNs(blocks, byDeath[died]) <= ns; died++) {
      const row = byDeath[died];
      if (counts[row]) level[processOfPhase[phase[row]]] -= bytes[row];
    }
  };
  const advanceTo = (/** @type {number} */ ns) => {
    for (; born < startNs.length && startNs[born] <= ns; born++) {
      if (!counts[born] || lifeNs[born] === 0) continue;
      buryUntil(startNs[born]);
      level[processOfPhase[phase[born]]] += bytes[born];
      consider(processOfPhase[phase[born]], startNs[born]);
    }
    buryUntil(ns);
  };

  for (const {process, fromNs, toNs} of keptStretches(selection).sort(
    (a, b) => a.fromNs - b.fromNs,
  )) {
    advanceTo(fromNs);
    openUntilNs[process] = toNs;
    consider(process, fromNs);
  }
  advanceTo(selection.range?.toNs ?? profile.endNs);
  return keepOneForEachPid(profile, highest, moments);
}
