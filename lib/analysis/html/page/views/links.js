// Links from any view to the evidence in another.

import {code} from 'page/ui/controls.js';
import {el, joined} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';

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
 * The change of state that shows a call path in the flame graph.
 * @param {number[]} path
 * @returns {Partial<State>}
 */
export function showingPath(path) {
  return {...switchTo('flame'), direction: 'down', zoom: path.join('.'), search: ''};
}

/**
 * The part of a path that tells most: from main, or from the thread's first function in the
 * program, since libc's frames above those are always the same.
 * @param {Session} session
 * @param {number[]} path
 */
function withoutStartup({profile: {functions}}, path) {
  const main = path.findIndex((fn) => functions[fn].name === 'main');
  const own = path.findIndex((fn) => functions[fn].origin === 'program');
  return path.slice(Math.max(main, own, 0));
}

/**
 * A call path as "main › a › b", with its middle cut out if it has more frames than `most`.
 * @param {Session} session
 * @param {number[]} path
 * @param {number} most
 */
export function callPath(session, path, most) {
  const frames = withoutStartup(session, path);
  const links = (/** @type {number[]} */ part) => part.map((fn) => functionLink(session, fn));
  const shown =
    frames.length <= most
      ? links(frames)
      : [...links(frames.slice(0, 1)), '…', ...links(frames.slice(1 - most))];
  return el('span', {class: 'path'}, joined(shown, ' › '));
}

/**
 * The innermost frame of the program itself, which says more about a wait than libc's does.
 * @param {Session} session
 * @param {number} stack
 */
export function ownFunction({profile}, stack) {
  const path = profile.pathOf(stack).reverse();
  const named = path.filter((fn) => profile.functions[fn].named);
  const fn = named.find((f) => profile.functions[f].origin === 'program') ?? named[0] ?? path[0];
  return code(profile.functions[fn].shortName);
}
