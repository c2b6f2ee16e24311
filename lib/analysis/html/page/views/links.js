// Links from any view to the evidence in another.

import {threadItems} from 'page/data/pools.js';
import {NO_FILTERS} from 'page/session.js';
import {selecting, showing} from 'page/timeline/range_keys.js';
import {el, joined} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {cutName} from 'page/ui/names.js';
import {plural} from 'page/ui/units.js';

/** @import {Call} from 'page/data/format.js' */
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
 * A function's name as it is shown, and what tells it from its namesakes.
 * @param {Session} session
 * @param {number} fn
 */
export function functionName({profile}, fn) {
  const {shortName, distinction} = profile.functions[fn];
  return [cutName(shortName), distinction && el('span', {class: 'muted'}, ` ${distinction}`)];
}

/**
 * @param {Session} session
 * @param {number} fn
 */
export function functionLink(session, fn) {
  const {address, profile, state} = session;
  const changes = state.view === 'functions' ? {item: String(fn)} : switchTo('functions', fn);
  const href = address.href({...changes, search: ''});
  return el(
    'a',
    {href, class: 'symbol', title: cutName(profile.functions[fn].name)},
    functionName(session, fn),
  );
}

/**
 * Offers to leave out the idle threads, whose waits swamp the wall time of the others.
 * @param {Session} session
 */
export function hideIdleLink(session) {
  const count = session.idleThreads().filter(Boolean).length;
  if (session.state.thread.length > 0 || count === 0) return null;
  return link(
    session,
    {thread: session.busyThreadItems()},
    `Leave out ${plural(count, 'idle thread')}`,
  );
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
 * The change of state that shows what a timed call did and waited for.
 * @param {Session} session
 * @param {Call} call
 * @returns {Partial<State>}
 */
export function showingCall(session, call) {
  const lengthNs = Math.max(call.duration_ns ?? 0, 1);
  const fromNs = session.profile.callStartNs(call);
  const toNs = fromNs + lengthNs;
  return {
    ...NO_FILTERS,
    ...switchTo('overview'),
    ...selecting({fromNs, toNs}),
    ...showing(session, {fromNs: fromNs - lengthNs, toNs: toNs + lengthNs}),
    thread: threadItems(session.profile, [call.thread]),
    clock: 'wall',
    zoom: '',
  };
}

/**
 * A path without the system's frames at either end, but for the one that the author's code called.
 * "_start … main load read __read" becomes "main load read".
 * @param {Session} session
 * @param {number[]} path
 */
function ownPart({profile: {functions}}, path) {
  // What calls this is _start, which lies in the program and may have no name.
  const startup = path.findIndex((fn) => functions[fn].startsProgram);
  const own = [...path.keys()].filter((i) => i > startup && !functions[path[i]].isSystem);
  return own.length === 0 ? path : path.slice(own[0], own[own.length - 1] + 2);
}

/**
 * A call path as "main › a › b", with its middle cut out if it has more frames than `most`.
 * @param {Session} session
 * @param {number[]} path
 * @param {number} most
 */
export function callPath(session, path, most) {
  const frames = ownPart(session, path);
  const links = (/** @type {number[]} */ part) => part.map((fn) => functionLink(session, fn));
  const shown =
    frames.length <= most
      ? links(frames)
      : [...links(frames.slice(0, 1)), '…', ...links(frames.slice(1 - most))];
  return el('span', {class: 'path'}, joined(shown, ' › '));
}
