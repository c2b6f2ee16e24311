// The first view: what ran, how good the data is, and what stands out.

import {rank, sumOf} from 'page/data/collections.js';
import {facts, remark, swatch, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {plainTable} from 'page/ui/table.js';
import {formatCount, formatDuration, formatMemory, formatPercent} from 'page/ui/units.js';
import {functionColumn, shareColumns} from 'page/views/columns.js';
import {findings} from 'page/views/findings.js';
import {hideIdleLink, link, showingPath} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';
import {threadCostColumns, threadRows} from 'page/views/threads_view.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const TOP_ROWS = 6;
const FEW_SAMPLES = 100;
const US_PER_MS = 1000;

/** @type {(heading: string, ...content: import('page/ui/dom.js').Content[]) => HTMLElement} */
const card = (heading, ...content) =>
  el('section', {class: 'card'}, el('h2', {}, heading), ...content);

/** @param {Session} session */
export function overview(session) {
  const nsByActivity = session.selection.byActivity();
  const hasAnything = session.measured.ns > 0 || nsByActivity.some((ns) => ns > 0);
  const tables = () =>
    el(
      'div',
      {class: 'pair'},
      topFunctions(session),
      threadTime(session, nsByActivity),
      topThreads(session),
    );
  return el(
    'div',
    {class: 'overview', 'data-key': 'overview'},
    el(
      'div',
      {},
      warnings(session),
      hasAnything ? [findingList(session), tables()] : nothingSelected(session),
    ),
    el('aside', {}, runFacts(session), qualityFacts(session)),
  );
}

/** @param {Session} session */
function warnings({profile}) {
  const deaths = profile.processes
    .filter((process) => process.ended_by === 'signal')
    .map(({program, signal}) => `${program} was ended by signal ${signal}.`);
  return [...new Set([...deaths, ...profile.details.notes])].map((text) => warning(text));
}

/** @param {Session} session */
function findingList(session) {
  const items = findings(session).map(({title, colour, text, linkText, evidence}) =>
    el(
      'li',
      {},
      el('h3', {}, swatch(colour, title)),
      el('p', {}, text),
      link(session, evidence, `${linkText} →`),
    ),
  );
  const heading = session.isFiltered ? 'Findings in the selection' : 'Findings';
  const none = el('p', {class: 'muted'}, 'Too little was sampled for anything to stand out.');
  return card(heading, items.length > 0 ? el('ul', {class: 'findings'}, items) : none);
}

/** @param {Session} session */
function topFunctions(session) {
  const {byFunction, ns} = session.measured;
  const columns = [
    functionColumn(session, 'Function'),
    ...shareColumns(
      'self',
      'Self',
      (/** @type {number} */ fn) => byFunction.selfNs[fn],
      ns,
      session.format,
    ),
  ];
  const rows = rank(byFunction.selfNs).slice(0, TOP_ROWS);
  const heading = `Top functions by ${session.measure.title}`;
  return card(
    heading,
    rows.length > 0 ? plainTable(heading, columns, rows) : nothingSelected(session),
  );
}

/** @param {Session} session */
function topThreads(session) {
  const rows = threadRows(session, false).filter(({cost}) => cost > 0);
  const heading = 'Top threads';
  return (
    rows.length > 1 &&
    card(heading, plainTable(heading, threadCostColumns(session, rows), rows.slice(0, TOP_ROWS)))
  );
}

/**
 * @param {Session} session
 * @param {Float64Array} nsByActivity
 */
function threadTime(session, nsByActivity) {
  const {activities} = session.profile;
  const {list} = activities;
  const show = (/** @type {number} */ activity) => {
    const {name, colour} = list[activity];
    const evidence = {...showingPath([]), clock: 'wall', activity: [name]};
    return swatch(colour, activities.canSelect(name) ? link(session, evidence, name) : name);
  };
  const wholeNs = sumOf(nsByActivity, (ns) => ns);
  /** @type {Column<number>[]} */
  const columns = [
    {key: 'state', heading: 'State', kind: 'name', value: (activity) => list[activity].name, show},
    ...shareColumns(
      'time',
      'Time',
      (/** @type {number} */ activity) => nsByActivity[activity],
      wholeNs,
    ),
  ];
  const heading = 'What the threads did';
  const table = plainTable(heading, columns, rank(nsByActivity).slice(0, TOP_ROWS));
  return card(heading, table, hideIdleLink(session));
}

/** @param {Session} session */
function runFacts({profile: {processes, phases, details}}) {
  const {wall_ns: wallNs, cpu_ns: cpuNs, threads} = details.summary;
  const peakBytes = phases.reduce((bytes, phase) => Math.max(bytes, phase.peak_memory_bytes), 0);
  const started = new Date(processes[0].start_unix_us / US_PER_MS);
  const isOne = processes.length === 1;
  const ofCores = isOne ? ` of ${processes[0].cores}` : '';
  return card(
    'The whole run',
    facts('pairs', [
      ['Wall time', formatDuration(wallNs)],
      ['CPU time', formatDuration(cpuNs)],
      ['Cores busy', wallNs > 0 && `${(cpuNs / wallNs).toFixed(2)}${ofCores}`],
      ['Processes', !isOne && formatCount(processes.length)],
      ['Threads', formatCount(threads)],
      [isOne ? 'Peak memory' : 'Largest process', peakBytes > 0 && formatMemory(peakBytes)],
      ['Started', started.toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'})],
    ]),
  );
}

/** @param {Session} session */
function qualityFacts({
  profile: {
    processes,
    details: {summary},
  },
}) {
  const waitHz = processes.reduce((hz, process) => Math.max(hz, process.wait_hz), 0);
  const hasSamples = summary.samples > 0;
  const isRough = hasSamples && summary.samples < FEW_SAMPLES;
  return card(
    'Quality of the data',
    facts('pairs', [
      ['CPU samples', formatCount(summary.samples)],
      ['Rate', hasSamples && `${formatCount(summary.rate_hz)} Hz`],
      ['Lost samples', formatCount(summary.lost_samples)],
      ['Complete stacks', hasSamples && formatPercent(summary.complete_stacks_pct)],
      ['Without a name', hasSamples && formatPercent(summary.unnamed_pct)],
      ['Unsampled CPU time', summary.cpu_ns > 0 && formatPercent(summary.unsampled_pct)],
      ['Looks at waits', waitHz > 0 ? `${formatCount(waitHz)} Hz` : 'off (CPU only)'],
    ]),
    isRough && remark('With so few samples, shares are rough.'),
  );
}
