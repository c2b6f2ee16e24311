// Links from any view to the evidence in another.

import {el, joined} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {plural} from 'page/ui/units.js';

/** @import {Session, State} from 'page/session.js' */

/**
 * @param {Session} session
 * @param {Partial<State>} changes
 * @param {...import('page/ui/dom.js').Content} content
 */
export function link({address}, changes, ...content) {
  return el('a', {href: address.href(changes)}, ...content);
}

/**
 * @param {Session} session
 * @param {number} fn
 */
export function functionLink({address, profile, state}, fn) {
  const {name, shortName} = profile.functions[fn];
  const changes = state.view === 'functions' ? {item: String(fn)} : switchTo('functions', fn);
  return el('a', {href: address.href(changes), class: 'symbol', title: name}, shortName);
}

/**
 * Offers to leave out the idle threads, whose waits swamp the wall time of the others.
 * @param {Session} session
 */
export function hideIdleLink(session) {
  const {busy, thread} = session.state;
  const count = session.activities.isIdle.filter(Boolean).length;
  if (busy || thread !== null || count === 0) return null;
  return link(session, {busy: 1}, `Leave out ${plural(count, 'idle thread')}`);
}

/**
 * The change of state that shows a call path in the flame graph.
 * @param {number[]} path
 * @returns {Partial<State>}
 */
export function showingPath(path) {
  return {...switchTo('flame'), direction: 'down', zoom: path.join('.'), search: ''};
}

/**
 * A path as its author thinks of it: without the system's frames at either end, but for the one
 * that the author's code called. "_start … main load read __read" becomes "main load read".
 * @param {Session} session
 * @param {number[]} path
 */
function ownPart({profile: {functions}}, path) {
  // What calls this is _start, which lies in the program and may have no name.
  const startup = path.findIndex((fn) => functions[fn].name.startsWith('__libc_start_main'));
  const own = [...path.keys()].filter((i) => i > startup && !functions[path[i]].isSystem);
  if (own.length === 0) return {frames: path, innermost: path[path.length - 1]};
  const last = own[own.length - 1];
  return {frames: path.slice(own[0], last + 2), innermost: path[last]};
}

/**
 * A call path as "main › a › b", with its middle cut out if it has more frames than `most`.
 * @param {Session} session
 * @param {number[]} path
 * @param {number} most
 */
export function callPath(session, path, most) {
  const {frames} = ownPart(session, path);
  const links = (/** @type {number[]} */ part) => part.map((fn) => functionLink(session, fn));
  const shown =
    frames.length <= most
      ? links(frames)
      : [...links(frames.slice(0, 1)), '…', ...links(frames.slice(1 - most))];
  return el('span', {class: 'path'}, joined(shown, ' › '));
}

/**
 * The innermost frame that is not the system's, which says most about a wait.
 * @param {Session} session
 * @param {number} stack
 */
export function ownFunction(session, stack) {
  return functionLink(session, ownPart(session, session.profile.pathOf(stack)).innermost);
}
