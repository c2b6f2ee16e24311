// Moves, resizes and zooms ranges of time, for the keyboard and the wheel.

import {clamp} from 'page/data/collections.js';
import {toSeconds} from 'page/session.js';

/** @import {Range} from 'page/data/format.js' */
/** @import {Session, State} from 'page/session.js' */

const STEPS_PER_WINDOW = 20;
const NARROWEST_NS = 1000;

/**
 * @param {Range} range
 * @returns {Partial<State>}
 */
export function selecting({fromNs, toNs}) {
  return {from: toSeconds(fromNs), to: toSeconds(toNs)};
}

/**
 * Shows a range, pushed inside the run if need be.
 * @param {Session} session
 * @param {Range} range
 * @returns {Partial<State>}
 */
export function showing({profile: {startNs, endNs}}, {fromNs, toNs}) {
  const lengthNs = Math.max(toNs - fromNs, NARROWEST_NS);
  if (lengthNs >= endNs - startNs) return {left: null, right: null};
  const leftNs = clamp(fromNs, startNs, endNs - lengthNs);
  return {left: toSeconds(leftNs), right: toSeconds(leftNs + lengthNs)};
}

/**
 * @param {Session} session
 * @param {number} factor Below 1 to zoom in.
 * @param {number} aroundNs Keeps its place.
 */
export function zooming(session, factor, aroundNs) {
  const scale = (/** @type {number} */ ns) => aroundNs + (ns - aroundNs) * factor;
  return showing(session, {fromNs: scale(session.window.fromNs), toNs: scale(session.window.toNs)});
}

/**
 * The change of state that a key asks for, if any.
 * @param {Session} session
 * @param {KeyboardEvent} event
 * @returns {Partial<State> | undefined}
 */
export function rangeChangeFor(session, {key, shiftKey}) {
  const {window, range, profile} = session;
  const {fromNs, toNs} = range ?? window;
  if (key === 'Escape') return range ? {from: null, to: null} : {left: null, right: null};
  if (key === 'z') return showing(session, {fromNs, toNs});
  if (key === '+' || key === '=') return zooming(session, 1 / 2, (fromNs + toNs) / 2);
  if (key === '-') return zooming(session, 2, (fromNs + toNs) / 2);
  if (key !== 'ArrowLeft' && key !== 'ArrowRight') return undefined;

  const stepNs = (window.toNs - window.fromNs) / STEPS_PER_WINDOW;
  if (!range) return selecting({fromNs, toNs: fromNs + stepNs});
  const byNs = key === 'ArrowLeft' ? -stepNs : stepNs;
  if (shiftKey) return selecting({fromNs, toNs: clamp(toNs + byNs, fromNs + stepNs, window.toNs)});

  const movedNs = clamp(byNs, profile.startNs - fromNs, profile.endNs - toNs);
  const moved = {fromNs: fromNs + movedNs, toNs: toNs + movedNs};
  if (moved.fromNs >= window.fromNs && moved.toNs <= window.toNs) return selecting(moved);
  const followed = {fromNs: window.fromNs + movedNs, toNs: window.toNs + movedNs};
  return {...selecting(moved), ...showing(session, followed)};
}
