// The threads, singly or in pools, with the kernel's totals of each.

import {sumOf} from 'page/data/collections.js';
import {BLOCKED, READY, RUNNING} from 'page/data/format.js';
import {weigh} from 'page/data/measures.js';
import {poolsOf, threadItems} from 'page/data/pools.js';
import {button, emptyState, remark} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {searchMatches} from 'page/ui/names.js';
import {sortableTable} from 'page/ui/table.js';
import {capitalized} from 'page/ui/units.js';
import {amountColumn, shareColumns} from 'page/views/columns.js';
import {link} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

/** @typedef {{name: string, threads: number[], cost: number}} ThreadRow */

/**
 * @param {ThreadRow} row
 * @param {Float64Array} byThread
 */
const sumFor = ({threads}, byThread) => sumOf(threads, (thread) => byThread[thread]);

/**
 * The threads in the selection, the costliest first.
 * @param {Session} session
 * @param {boolean} inPools
 * @returns {ThreadRow[]}
 */
export function threadRows({profile, selection, costMeasure}, inPools) {
  const costs = weigh(selection, costMeasure).byThread();
  const {byState} = selection.threadTimes();
  const threads = [...profile.threads.keys()].filter(
    (thread) => costs[thread] > 0 || byState.some((ns) => ns[thread] > 0),
  );
  const groups = inPools
    ? poolsOf(profile, threads)
    : threads.map((thread) => ({name: profile.threadName(thread), threads: [thread]}));
  return groups
    .map((group) => ({...group, cost: sumOf(group.threads, (thread) => costs[thread])}))
    .sort((a, b) => b.cost - a.cost);
}

/**
 * A row's name, which selects it, and its cost.
 * @param {Session} session
 * @param {ThreadRow[]} rows
 * @returns {Column<ThreadRow>[]}
 */
export function threadCostColumns(session, rows) {
  const {profile, costMeasure, format} = session;
  const select = (/** @type {ThreadRow} */ row) =>
    link(session, {thread: threadItems(profile, row.threads)}, row.name);
  const whole = sumOf(rows, ({cost}) => cost);
  return [
    {key: 'name', heading: 'Thread', kind: 'name', value: (row) => row.name, show: select},
    ...shareColumns(
      'cost',
      capitalized(costMeasure.title),
      (/** @type {ThreadRow} */ row) => row.cost,
      whole,
      format,
    ),
  ];
}

/** @param {Session} session */
export function threadsView(session) {
  const {address, profile, selection, state} = session;
  const inPools = state.lanes === 'pools';
  const all = threadRows(session, inPools);
  if (all.length === 0 || session.measured.whyUnknown) return nothingSelected(session);
  const found = searchMatches(
    all.map(({name}) => name),
    state.find,
  );
  const rows = all.filter((_, i) => !found || found[i]);
  if (rows.length === 0) return emptyState('No thread matches', `“${state.find}”`);

  const {byState, systemNs} = selection.threadTimes();
  /** @type {(key: string, heading: string, ns: Float64Array) => Column<ThreadRow>} */
  const timeColumn = (key, heading, ns) => amountColumn(key, heading, (row) => sumFor(row, ns));
  /** @type {Column<ThreadRow>} */
  const countColumn = {
    key: 'threads',
    heading: 'Threads',
    kind: 'count',
    value: (row) => sumOf(row.threads, (thread) => profile.threads[thread].count ?? 1),
  };
  const columns = [
    ...threadCostColumns(session, all),
    ...(inPools ? [countColumn] : []),
    timeColumn(
      'user',
      'User',
      byState[RUNNING].map((ns, thread) => ns - systemNs[thread]),
    ),
    timeColumn('system', 'System', systemNs),
    timeColumn('ready', 'Ready', byState[READY]),
    timeColumn('blocked', 'Blocked', byState[BLOCKED]),
  ];
  const pooling = button('Pool by name', () => address.go({lanes: inPools ? 'threads' : 'pools'}), {
    'aria-pressed': String(inPools),
  });
  const estimates =
    selection.cutsThreads &&
    remark('The filters cut through threads, so user and system time are estimates.');
  return [
    el('div', {class: 'toolbar'}, pooling, estimates),
    el(
      'div',
      {class: 'list wide', 'data-key': 'threads list'},
      sortableTable('Threads', columns, rows, address),
    ),
  ];
}
