// The timed calls, and passes through sections, in which a sample fell.

import {getOrCreate} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';

/** @import {Witness} from 'page/data/kept_lengths.js' */
/** @import {Selection} from 'page/data/selection.js' */

/**
 * Names the measured totals of a section or a probe.
 * @param {number} subject
 * @param {{thread: number, phase: number}} where
 */
export function totalsKey(subject, {thread, phase}) {
  return `${subject} ${thread} ${phase}`;
}

/**
 * Whether each pass lies in the range, by totalsKey. Those of a process that has dropped some are
 * no fair draw.
 * @param {Selection} selection
 * @param {'probe' | 'section'} subject
 */
export function passesAsWitnesses({profile, range}, subject) {
  const {passes, processes, threads, threadStartNs} = profile;
  /** @type {Map<string, Witness[]>} */
  const witnesses = new Map();
  if (!passes || !range) return witnesses;
  passes[subject]?.forEach((number, row) => {
    const [thread, lengthNs] = [passes.thread[row], passes.duration_ns[row]];
    if (number === NONE || processes[threads[thread].process].passes_from_ns) return;
    const startNs = threadStartNs[thread] + passes.time_ns[row];
    // A section's time is cut at the range's ends, so a pass counts if any of it is inside.
    const lastNs = subject === 'probe' ? startNs : startNs + lengthNs - 1;
    const isKept = startNs < range.toNs && lastNs >= range.fromNs;
    const key = totalsKey(number, {thread, phase: passes.phase[row]});
    getOrCreate(witnesses, key, () => []).push({kind: 'pass', lengthNs, isKept});
  });
  return witnesses;
}
