// The table of functions, with the callers, callees and source of the chosen one.

import {rank} from 'page/data/collections.js';
import {button, emptyState, listAndDetails, remark} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {searchMatches} from 'page/ui/frame.js';
import {plainTable, sortableTable} from 'page/ui/table.js';
import {formatDuration, percentOf, plural} from 'page/ui/units.js';
import {functionLink} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';
import {annotatedSource} from 'page/views/source.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const NEIGHBOURS_SHOWN = 8;

/**
 * Columns of a time and of its share, for rows that are functions.
 * @param {string} key
 * @param {string} heading
 * @param {Float64Array} ns
 * @param {number} wholeNs
 * @param {(amount: number) => string} format
 * @returns {Column<number>[]}
 */
export function timeColumns(key, heading, ns, wholeNs, format = formatDuration) {
  return [
    {key, heading, kind: 'duration', value: (fn) => ns[fn], show: (fn) => format(ns[fn])},
    {key: `${key}_pct`, heading: '%', kind: 'percent', value: (fn) => percentOf(ns[fn], wholeNs)},
  ];
}

/**
 * @param {Session} session
 * @param {string} heading
 * @returns {Column<number>}
 */
export function linkedNameColumn(session, heading) {
  const value = (/** @type {number} */ fn) => session.profile.functions[fn].name;
  return {key: 'name', heading, kind: 'name', value, show: (fn) => functionLink(session, fn)};
}

/** @param {Session} session */
export function functionsView(session) {
  const {address, profile, measured, state} = session;
  if (measured.ns === 0) return nothingSelected(session);
  const {selfNs, totalNs} = measured.byFunction;
  const found = searchMatches(profile.functions, state.search);
  const rows = rank(totalNs)
    .filter((fn) => !found || found[fn])
    .sort((a, b) => selfNs[b] - selfNs[a]);
  if (rows.length === 0) return emptyState('No function matches', `“${state.search}”`);

  const asked = parseInt(state.item, 10);
  const chosen = totalNs[asked] > 0 ? asked : rows[0];
  const {functions} = profile;
  /** @type {Column<number>[]} */
  const columns = [
    {
      key: 'name',
      heading: 'Function',
      kind: 'name',
      value: (fn) => functions[fn].name,
      show: (fn) => el('span', {title: functions[fn].name}, functions[fn].shortName),
    },
    ...timeColumns('self', 'Self', selfNs, measured.ns, session.format),
    ...timeColumns('total', 'Total', totalNs, measured.ns, session.format),
    {key: 'module', heading: 'Module', kind: 'text', value: (fn) => functions[fn].module},
  ];
  const choose = (/** @type {number} */ fn) => address.go({item: String(fn)});
  const table = sortableTable('Functions', columns, rows, address, {idOf: String, chosen, choose});
  return listAndDetails(table, String(chosen), functionDetails(session, chosen));
}

/**
 * @param {Session} session
 * @param {number} fn
 */
function functionDetails(session, fn) {
  const {profile, measured} = session;
  const {name, shortName} = profile.functions[fn];
  const {callerNs, calleeNs} = profile.tree.neighbours(fn, measured.byNode);
  const totalNs = measured.byFunction.totalNs[fn];

  /** @type {(heading: string, ns: Float64Array, ifNone: string) => (HTMLElement | false)[]} */
  const neighbours = (heading, ns, ifNone) => {
    const rows = rank(ns);
    if (rows.length === 0) return [remark(ifNone)];
    const columns = [
      linkedNameColumn(session, heading),
      ...timeColumns(
        'time',
        session.format === formatDuration ? 'Time' : 'Amount',
        ns,
        totalNs,
        session.format,
      ),
    ];
    const table = plainTable(heading, columns, rows.slice(0, NEIGHBOURS_SHOWN));
    const rest = rows.slice(NEIGHBOURS_SHOWN);
    const more = el('details', {}, el('summary', {}, plural(rest.length, 'more', 'more')));
    const list = () => more.append(plainTable(`More: ${heading}`, columns, rest));
    more.addEventListener('toggle', list, {once: true});
    return [table, rest.length > 0 && more];
  };

  return [
    el(
      'div',
      {class: 'heading'},
      el('h2', {class: 'symbol'}, shortName),
      button('Focus', () => session.focusOn(fn), {title: 'Keep only the time under it'}),
      button('Exclude', () => session.exclude(fn), {title: 'Drop the time under it'}),
    ),
    name !== shortName && el('p', {class: 'symbol full-name muted'}, name),
    ...neighbours('Called by', callerNs, 'It is the outermost frame of its stacks.'),
    ...neighbours('Calls', calleeNs, 'No sample was in a function that it calls.'),
    ...annotatedSource(session, fn),
  ];
}
