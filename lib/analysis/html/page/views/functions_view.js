// The table of functions, with the callers, callees and source of the chosen one.

import {rank} from 'page/data/collections.js';
import {button, emptyState, listAndDetails, remark} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {searchMatches} from 'page/ui/names.js';
import {plainTable, sortableTable} from 'page/ui/table.js';
import {formatDuration, formatShare, plural} from 'page/ui/units.js';
import {amountColumn, functionColumn, shareColumns} from 'page/views/columns.js';
import {functionName} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';
import {annotatedSource} from 'page/views/source.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const NEIGHBOURS_SHOWN = 8;
const RECURSION =
  'It recurses: the callers are those of its outermost call, the callees those of its innermost.';

/** @param {Session} session */
export function functionsView(session) {
  const {address, profile, measured, state, format} = session;
  if (measured.ns === 0) return nothingSelected(session);
  const {functions} = profile;
  const {selfNs, totalNs} = measured.byFunction;
  const found = searchMatches(
    functions.map((fn) => fn.shortName),
    state.search,
  );
  const rows = rank(totalNs)
    .filter((fn) => !found || found[fn])
    .sort((a, b) => selfNs[b] - selfNs[a]);
  if (rows.length === 0) return emptyState('No function matches', `“${state.search}”`);

  const asked = parseInt(state.item, 10);
  const chosen = rows.includes(asked) ? asked : rows[0];
  const errors = measured.error?.ofSelf;
  /** @type {Column<number>[]} */
  const columns = [
    functionColumn(session, 'Function', functionName),
    ...shareColumns('self', 'Self', (/** @type {number} */ fn) => selfNs[fn], measured.ns, format),
    ...(errors
      ? [amountColumn('error', '±', (/** @type {number} */ fn) => errors[fn], format)]
      : []),
    ...shareColumns(
      'total',
      'Total',
      (/** @type {number} */ fn) => totalNs[fn],
      measured.ns,
      format,
    ),
    {key: 'module', heading: 'Module', kind: 'text', value: (fn) => functions[fn].module},
  ];
  const choose = (/** @type {number} */ fn) => address.go({item: String(fn)});
  const table = sortableTable('Functions', columns, rows, address, {idOf: String, chosen, choose});
  return listAndDetails(table, String(chosen), functionDetails(session, chosen));
}

/**
 * @param {Session} session
 * @param {string} heading
 * @param {Float64Array} ns
 * @param {number} wholeNs
 */
function neighbourTable(session, heading, ns, wholeNs) {
  const {format} = session;
  const rows = rank(ns);
  if (rows.length === 0) return [];
  const amount = format === formatDuration ? 'Time' : 'Amount';
  const columns = [
    functionColumn(session, heading),
    ...shareColumns('time', amount, (/** @type {number} */ fn) => ns[fn], wholeNs, format),
  ];
  const table = plainTable(heading, columns, rows.slice(0, NEIGHBOURS_SHOWN));
  const rest = rows.slice(NEIGHBOURS_SHOWN);
  const more = el('details', {}, el('summary', {}, plural(rest.length, 'more', 'more')));
  const list = () => more.append(plainTable(`More: ${heading}`, columns, rest));
  more.addEventListener('toggle', list, {once: true});
  return [table, rest.length > 0 && more];
}

/**
 * @param {Session} session
 * @param {number} fn
 */
function functionDetails(session, fn) {
  const {profile, measured} = session;
  const {name, shortName} = profile.functions[fn];
  const {callerNs, calleeNs, rootNs, isRecursive} = profile.tree.neighbours(fn, measured.byNode);
  const totalNs = measured.byFunction.totalNs[fn];
  const isLeaf = measured.byFunction.selfNs[fn] === totalNs;
  return [
    el(
      'div',
      {class: 'heading'},
      el('h2', {class: 'symbol'}, functionName(session, fn)),
      button('Focus', () => session.focusOn(fn), {title: 'Keep only the time under it'}),
      button('Exclude', () => session.exclude(fn), {title: 'Drop the time under it'}),
    ),
    name !== shortName && el('p', {class: 'symbol full-name muted'}, name),
    isRecursive && remark(RECURSION),
    ...neighbourTable(session, 'Called by', callerNs, totalNs),
    rootNs > 0 &&
      remark(`For ${formatShare(rootNs, totalNs)} of its total, it is the outermost frame.`),
    ...neighbourTable(session, 'Calls', calleeNs, totalNs),
    isLeaf && remark('No sample was in a function that it calls.'),
    ...annotatedSource(session, fn),
  ];
}
