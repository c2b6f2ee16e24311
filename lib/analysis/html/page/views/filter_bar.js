// Shows the filters in force, each with a way to lift it, and how much they leave.

import {marked} from 'page/data/collections.js';
import {matchFunctions, matchPhases, matchProcesses, matchThreads} from 'page/data/matching.js';
import {weigh} from 'page/data/measures.js';
import {NO_FILTERS} from 'page/session.js';
import {button} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {formatRange, formatShare, plural} from 'page/ui/units.js';

/** @import {Session, State} from 'page/session.js' */

/** @typedef {[kind: string, value: string, lift: Partial<State>]} Chip */

const MOST_ITEMS_NAMED = 3;

/**
 * The one row's name; or else what was asked for, and how many that is.
 * @param {string[]} items
 * @param {boolean[]} marks
 * @param {(row: number) => string} nameOf
 * @param {[one: string, many?: string]} noun
 */
function namesOf(items, marks, nameOf, noun) {
  const rows = marked(marks);
  if (rows.length === 1) return nameOf(rows[0]);
  const count = plural(rows.length, ...noun);
  return items.length > MOST_ITEMS_NAMED ? count : `${items.join(', ')} (${count})`;
}

/**
 * @param {Session} session
 * @returns {Chip[]}
 */
function filtersInForce({profile, state, range, sifted}) {
  /** @type {Record<string, (items: string[]) => string>} */
  const describe = {
    process: (items) =>
      namesOf(items, matchProcesses(profile, items), (i) => profile.processName(i), [
        'process',
        'processes',
      ]),
    thread: (items) =>
      namesOf(items, matchThreads(profile, items), (i) => profile.threadName(i), ['thread']),
    phase: (items) =>
      namesOf(items, matchPhases(profile, items), (i) => profile.phaseName(i), ['instance']),
    section: () =>
      marked(sifted.sieve.sections)
        .map((i) => profile.sections[i].name)
        .join(', '),
    core: String,
    activity: String,
  };
  /** @type {Chip[]} */
  const chips = range ? [['range', formatRange(range), {from: null, to: null}]] : [];
  for (const [name, textOf] of Object.entries(describe)) {
    const items = state[/** @type {import('page/data/filters.js').FilterName} */ (name)];
    if (items.length > 0)
      chips.push([name === 'activity' ? 'state' : name, textOf(items), {[name]: []}]);
  }
  for (const kind of /** @type {const} */ (['focus', 'exclude'])) {
    for (const item of state[kind]) {
      const fn = profile.functions[matchFunctions(profile, [item]).indexOf(true)];
      const name = fn ? `${cutName(fn.shortName)} ${fn.distinction}`.trim() : item;
      chips.push([kind, name, {[kind]: state[kind].filter((other) => other !== item)}]);
    }
  }
  return chips;
}

/** @param {Session} session */
function remaining({measure, measured, everything, format}) {
  const wholeNs = weigh(everything, measure).ns;
  // A part of a run can have more of a level than its end has.
  const comparison = measure.is_level
    ? ` of ${measure.title}; ${format(wholeNs)} without filters`
    : `, ${formatShare(measured.ns, wholeNs)} of all ${measure.title}`;
  const {error} = measured;
  return el(
    'span',
    {class: 'remaining'},
    el('b', {'data-value': measured.ns}, format(measured.ns)),
    error && el('span', {'data-error': error.ofWhole}, ` ±${format(error.ofWhole)}`),
    comparison,
  );
}

/** @param {Session} session */
export function filterBar(session) {
  const {address} = session;
  const chips = filtersInForce(session).map(([kind, value, lift]) => {
    const props = {class: 'chip', title: `Remove: ${kind} ${value}`, click: () => address.go(lift)};
    return el('button', props, el('span', {class: 'muted'}, kind), el('span', {}, value), '×');
  });
  if (chips.length === 0) return [];
  return [
    ...chips,
    chips.length > 1 && button('Clear all', () => address.go(NO_FILTERS), {class: 'quiet'}),
    !session.measured.whyUnknown && remaining(session),
  ];
}
