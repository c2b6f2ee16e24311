// Functions whose every call was counted or timed, and the calls that were kept.

import {selectedCalls, selectedCallTotals} from 'page/data/call_totals.js';
import {groupBy} from 'page/data/collections.js';
import {code, emptyState, listAndDetails, remark, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {histogram} from 'page/ui/histogram.js';
import {cutName, cutNameLine, nameLine} from 'page/ui/names.js';
import {plainTable, sortableTable} from 'page/ui/table.js';
import {capitalized, formatCount, formatDuration, formatInstant} from 'page/ui/units.js';
import {
  choosing,
  DURATION_COLUMNS,
  estimateRemark,
  joinTotals,
  longestFirst,
} from 'page/views/counted.js';
import {callPath, link, showingCall} from 'page/views/links.js';

/** @import {Call} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const CALLS_SHOWN = 30;
const FRAMES_SHOWN = 4;
const INSTANT_STEP_NS = 1e5;

/**
 * Probes with one name in one module share a row, as in `sampler calls`.
 * @param {Session} session
 */
function callRows({profile, selection}) {
  const keyOf = (/** @type {{name: string, module?: string}} */ {name, module = ''}) =>
    `${module}:${name}`;
  const probesOf = groupBy(profile.probes.keys(), (probe) => keyOf(profile.probes[probe]));
  const partsOf = groupBy(selectedCallTotals(selection), ({probe}) => keyOf(profile.probes[probe]));
  const rows = profile.details.calls.rows.map((row, index) => {
    const probes = probesOf.get(keyOf(row)) ?? [];
    return {
      ...joinTotals(index, partsOf.get(keyOf(row)) ?? []),
      probes,
      name: row.name,
      shortName: profile.details.probe_short_names[probes[0]] ?? row.name,
      note: row.note,
      isProbed: row.calls !== null,
      isTimed: probes.some((probe) => profile.probes[probe].timed),
    };
  });
  return rows.sort(longestFirst);
}

/** @typedef {ReturnType<typeof callRows>[number]} CallRow */

/** @param {Session} session */
export function callsView(session) {
  const rows = callRows(session);
  if (rows.length === 0) {
    return emptyState('No calls were caught', [
      'Record with ',
      code('--count FUNCTION'),
      ' or ',
      code('--time FUNCTION'),
      ' to count or time every call, without recompiling.',
    ]);
  }
  /** @type {Column<CallRow>[]} */
  const columns = [
    {
      key: 'name',
      heading: 'Function',
      kind: 'name',
      value: (row) => row.name,
      sortBy: (row) => row.shortName,
      show: (row) => cutNameLine(row.shortName),
    },
    {
      key: 'calls',
      heading: 'Calls',
      kind: 'count',
      value: (row) => (row.isProbed ? row.count : null),
      show: (row) => (row.isProbed ? formatCount(row.count) : 'not probed'),
    },
    DURATION_COLUMNS.total,
    DURATION_COLUMNS.median,
    DURATION_COLUMNS.p99,
  ];
  const choice = choosing(session, rows);
  const table = sortableTable('Calls', columns, rows, session.address, choice);
  const {section, activity} = session.state;
  const remarks = [
    estimateRemark(rows, 'the kept calls'),
    section.length + activity.length > 0 &&
      remark("Calls record no section or state, so those filters don't apply."),
  ];

  const {index, name, shortName, durations, note, isProbed, isTimed} = choice.chosen;
  return listAndDetails([...table, ...remarks], String(index), [
    el('div', {class: 'heading'}, el('h2', {class: 'symbol'}, cutName(shortName))),
    name !== shortName && el('p', {class: 'symbol full-name muted'}, name),
    note && warning(capitalized(note)),
    isProbed && !isTimed && remark('Counted only. ', code('--time'), ' measures each call too.'),
    histogram(durations, ['call', 'calls']),
    ...keptCalls(session, choice.chosen),
  ]);
}

/**
 * @param {Session} session
 * @param {CallRow} row
 */
function keptCalls(session, {probes, isTimed}) {
  const {profile, selection} = session;
  const calls = selectedCalls(selection).filter((call) => probes.includes(call.probe));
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
    {
      key: 'took',
      heading: 'Took',
      kind: 'duration',
      value: (call) => call.duration_ns ?? null,
      show: (call) =>
        call.duration_ns === undefined
          ? '–'
          : link(session, showingCall(session, call), formatDuration(call.duration_ns)),
    },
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
      show: (call) => nameLine(callPath(session, profile.pathOf(call.stack), FRAMES_SHOWN), true),
    },
  ];
  const shown = calls.slice(0, CALLS_SHOWN);
  const heading = `The ${isTimed ? 'slowest' : 'first'} ${shown.length} of ${formatCount(calls.length)} kept calls`;
  return [
    el('h3', {}, shown.length < calls.length ? heading : 'Kept calls'),
    isTimed && remark("A call's length leads to what it did and waited for."),
    plainTable('Kept calls', columns, shown),
  ];
}
