// Functions whose every call was counted or timed, and the calls that were kept.

import {selectedCallTotals} from 'page/data/measured_totals.js';
import {matchingStacks} from 'page/data/selection.js';
import {code, emptyState, listAndDetails, remark, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {histogram} from 'page/ui/histogram.js';
import {plainTable, sortableTable} from 'page/ui/table.js';
import {formatCount, formatInstant} from 'page/ui/units.js';
import {choosing, DURATION_COLUMNS, joinTotals, estimateRemark} from 'page/views/counted.js';
import {callPath} from 'page/views/links.js';

/** @import {Call} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */
/** @import {Counted} from 'page/views/counted.js' */

const CALLS_SHOWN = 30;
const FRAMES_SHOWN = 4;
const INSTANT_STEP_NS = 1e5;

/** @param {Session} session */
export function callsView(session) {
  const {profile, state, range} = session;
  const {probes} = profile;
  const goesByTime = state.core === null && matchingStacks(profile, state).every(Boolean);
  const totals = selectedCallTotals(profile, callFilter(session), goesByTime ? range : null);
  const rows = joinTotals(session, probes, totals, (part) => part.probe);
  if (rows.length === 0) {
    return emptyState('No calls were caught', [
      'Record with ',
      code('--count FUNCTION'),
      ' or ',
      code('--time FUNCTION'),
      ' to count or time every call, without recompiling.',
    ]);
  }
  /** @type {Column<Counted>[]} */
  const columns = [
    {key: 'name', heading: 'Function', kind: 'name', value: (row) => row.name},
    {
      key: 'calls',
      heading: 'Calls',
      kind: 'count',
      value: (row) => (probes[row.index].problem ? null : row.count),
      show: (row) => (probes[row.index].problem ? 'not probed' : formatCount(row.count)),
    },
    DURATION_COLUMNS.total,
    DURATION_COLUMNS.median,
    DURATION_COLUMNS.p99,
  ];
  const choice = choosing(session, rows);
  const table = sortableTable('Calls', columns, rows, session.address, choice);
  const note = estimateRemark(rows, 'the kept calls');

  const {index, name, durations} = choice.chosen;
  const {problem, timed} = probes[index];
  return listAndDetails([...table, note], String(index), [
    el('div', {class: 'heading'}, el('h2', {class: 'symbol'}, name)),
    problem && warning(`Not probed: ${problem}`),
    !problem && !timed && remark('Counted only. ', code('--time'), ' measures each call too.'),
    histogram(durations, ['call', 'calls']),
    ...keptCalls(session, index),
  ]);
}

/**
 * @param {Session} session
 * @returns {(call: Call) => boolean}
 */
function callFilter({profile, state, range}) {
  const stacks = matchingStacks(profile, state);
  const keys = /** @type {const} */ (['thread', 'phase', 'core']);
  return (call) => {
    const startNs = profile.callStartNs(call);
    if (range && (startNs < range.fromNs || startNs >= range.toNs)) return false;
    if (!stacks[call.stack]) return false;
    return keys.every((key) => state[key] === null || state[key] === call[key]);
  };
}

/**
 * @param {Session} session
 * @param {number} probe
 */
function keptCalls(session, probe) {
  const {profile} = session;
  const calls = profile.calls.filter((call) => call.probe === probe).filter(callFilter(session));
  if (calls.length === 0) return [];
  calls.sort((a, b) => (b.duration_ns ?? 0) - (a.duration_ns ?? 0) || a.time_ns - b.time_ns);
  /** @type {Column<Call>[]} */
  const columns = [
    {
      key: 'at',
      heading: 'At',
      kind: 'duration',
      value: (call) => profile.callStartNs(call),
      show: (call) => formatInstant(profile.callStartNs(call), INSTANT_STEP_NS),
    },
    {key: 'took', heading: 'Took', kind: 'duration', value: (call) => call.duration_ns ?? null},
    {
      key: 'thread',
      heading: 'Thread',
      kind: 'text',
      value: (call) => profile.threadName(call.thread),
    },
    {
      key: 'stack',
      heading: 'Stack',
      kind: 'name',
      value: (call) => call.stack,
      show: (call) => callPath(session, profile.pathOf(call.stack), FRAMES_SHOWN),
    },
  ];
  const shown = calls.slice(0, CALLS_SHOWN);
  const which = profile.probes[probe].timed ? 'slowest' : 'first';
  const heading = `The ${which} ${shown.length} of ${formatCount(calls.length)} kept calls`;
  return [
    el('h3', {}, shown.length < calls.length ? heading : 'Kept calls'),
    plainTable('Kept calls', columns, shown),
  ];
}
