// Says what a lane shows at one point in time.

import {largest} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {stripe, swatch} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {formatInstant, plural} from 'page/ui/units.js';

/** @import {Range} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */

const FRAMES_SHOWN = 8;

/**
 * @param {Session} session
 * @param {Lane} lane
 * @param {Range} range The time under the pointer.
 */
export function describeLaneAt(session, lane, {fromNs, toNs}) {
  const {profile} = session;
  const {startNs, endNs, isPlaced} = profile.samples;
  /** @type {(start: number, length: number) => number} */
  const overlap = (start, length) => Math.min(start + length, toNs) - Math.max(start, fromNs);
  const when = formatInstant((fromNs + toNs) / 2, toNs - fromNs);
  const heading = el('div', {class: 'muted'}, `${cutName(lane.label)} at ${when}`);

  if (lane.describe) return [heading, ...[lane.describe({fromNs, toNs})].flat()];

  const rowOverlap = (/** @type {number} */ r) =>
    isPlaced[r] * overlap(startNs[r], endNs[r] - startNs[r]);
  const row = largest(lane.rows(), rowOverlap);
  const heldUp = lane.heldUp?.().filter((r) => rowOverlap(r) > 0) ?? new Int32Array();
  return [
    heading,
    heldUp.length > 0 && describeHold(session, heldUp),
    ...(row === undefined ? [] : describeSample(session, lane, row)),
  ];
}

/**
 * @param {Session} session
 * @param {Int32Array} waiting Samples of the threads that a holder keeps waiting.
 */
function describeHold({profile, lockWaits}, waiting) {
  const {name} = lockWaits.locks[lockWaits.lockOfRow[waiting[0]]];
  const waiters = new Set(waiting.map((row) => profile.samples.thread[row]));
  return el(
    'div',
    {},
    stripe('--mutex', `holds ${name}, wanted by ${plural(waiters.size, 'thread')}`),
  );
}

/**
 * @param {Session} session
 * @param {Lane} lane
 * @param {number} row
 */
function describeSample(session, lane, row) {
  const {profile} = session;
  const {samples, activities} = profile;
  const activity = activities.list[activities.ofRow[row]];
  const {lock = NONE, holder_thread: holder = NONE} = profile.waits[samples.wait[row]] ?? {};
  const thread = profile.threadName(samples.thread[row]);
  const sections = profile.sectionSets[samples.sectionSet[row]] ?? [];
  const details = [
    lock !== NONE && ` ${profile.locks[lock].name}`,
    holder !== NONE && `, held by ${profile.threadName(holder)}`,
    samples.core[row] !== NONE && ` on core ${samples.core[row]}`,
    sections.length > 0 && `, in ${sections.map((s) => profile.sections[s].name).join(', ')}`,
  ];
  const who = lane.label !== thread && `${thread} `;
  const {colour} = lane.inks[lane.inkOf(row)];
  return [
    el('div', {}, swatch(colour, who, el('b', {}, activity.name), details)),
    innermostFrames(session, samples.stack[row]),
  ];
}

/**
 * @param {Session} session
 * @param {number} stack
 */
export function innermostFrames({profile}, stack) {
  const frames = profile.pathOf(stack).reverse();
  const names = frames.slice(0, FRAMES_SHOWN).map((fn) => cutName(profile.functions[fn].shortName));
  if (frames.length > FRAMES_SHOWN) names.push('…');
  const lines = names.map((name) => el('div', {}, name));
  return el('div', {class: 'frames'}, lines);
}
