// Shows the filters in force, each with a way to lift it, and how much time they leave.

import {sumOf} from 'page/data/collections.js';
import {weighRows} from 'page/data/selection.js';
import {NO_FILTERS} from 'page/session.js';
import {button} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {formatRange, formatShare} from 'page/ui/units.js';

/** @import {Session, State} from 'page/session.js' */

/**
 * @param {Session} session
 * @returns {[kind: string, value: string, lift: Partial<State>][]}
 */
function filtersInForce({profile, state, range}) {
  /** @type {ReturnType<typeof filtersInForce>} */
  const filters = [];
  const {thread, core, phase, section, activity} = state;
  if (range) filters.push(['range', formatRange(range), {from: null, to: null}]);
  if (thread !== null) filters.push(['thread', profile.threadName(thread), {thread: null}]);
  if (state.busy) filters.push(['threads', 'not idle', {busy: 0}]);
  if (core !== null) filters.push(['core', String(core), {core: null}]);
  if (phase !== null) filters.push(['phase', profile.phaseName(phase), {phase: null}]);
  if (section !== null) filters.push(['section', profile.sections[section].name, {section: null}]);
  if (activity) filters.push(['state', activity, {activity: ''}]);
  for (const kind of /** @type {const} */ (['focus', 'exclude'])) {
    for (const name of state[kind]) {
      const shortName = profile.functions.find((fn) => fn.name === name)?.shortName ?? name;
      filters.push([kind, shortName, {[kind]: state[kind].filter((other) => other !== name)}]);
    }
  }
  return filters;
}

/** @param {Session} session */
export function filterBar(session) {
  const {address, state, measure, measured, activities} = session;
  const chips = filtersInForce(session).map(([kind, value, lift]) => {
    const props = {class: 'chip', title: `Remove: ${kind} ${value}`, click: () => address.go(lift)};
    return el('button', props, el('span', {class: 'muted'}, kind), el('span', {}, value), '×');
  });
  if (chips.length === 0) return [];
  const hasRows = measure.states.length === 0;
  const isKnown = !hasRows || weighRows(session, measure, state) !== null;
  const timeNs = session.countsWaiting
    ? activities.wallNs
    : sumOf(measure.states, (one) => activities.totalNs[one]);
  const wholeNs = hasRows ? sumOf(measure.rows, ([, , , , weight]) => weight) : timeNs;
  const share = `${formatShare(measured.ns, wholeNs)} of all ${measure.title}`;
  return [
    ...chips,
    chips.length > 1 && button('Clear all', () => address.go(NO_FILTERS), {class: 'quiet'}),
    isKnown &&
      el('span', {class: 'remaining'}, el('b', {}, session.format(measured.ns)), `, ${share}`),
  ];
}
