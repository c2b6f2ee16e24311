// Shows the filters in force, each with a way to lift it, and how much time they leave.

import {sumOf} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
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

/**
 * All that the measure weighs without any filter.
 * @param {Session} session
 */
function wholeOf({measure, profile, activities, countsWaiting}) {
  if (measure.states.length === 0) return sumOf(measure.rows, ([, , , , weight]) => weight);
  if (measure.side !== NONE) {
    const {durationNs} = profile.samples;
    return profile.rowsOfSide(measure.side).reduce((ns, row) => ns + durationNs[row], 0);
  }
  if (countsWaiting) return activities.wallNs;
  return sumOf(measure.states, (one) => activities.totalNs[one]);
}

/** @param {Session} session */
export function filterBar(session) {
  const {address, state, measure, measured} = session;
  const chips = filtersInForce(session).map(([kind, value, lift]) => {
    const props = {class: 'chip', title: `Remove: ${kind} ${value}`, click: () => address.go(lift)};
    return el('button', props, el('span', {class: 'muted'}, kind), el('span', {}, value), '×');
  });
  const note = measure.note !== '' && el('span', {class: 'muted'}, measure.note);
  if (chips.length === 0) return note ? [note] : [];
  const hasRows = measure.states.length === 0;
  const isKnown = !hasRows || weighRows(session, measure, state) !== null;
  const share = `${formatShare(measured.ns, wholeOf(session))} of all ${measure.title}`;
  return [
    ...chips,
    chips.length > 1 && button('Clear all', () => address.go(NO_FILTERS), {class: 'quiet'}),
    isKnown &&
      el('span', {class: 'remaining'}, el('b', {}, session.format(measured.ns)), `, ${share}`),
    note,
  ];
}
