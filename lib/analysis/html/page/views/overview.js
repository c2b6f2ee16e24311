// The first view: what ran, how good the data is, and what stands out.

import {rank, sumOf} from 'page/data/collections.js';
import {facts, swatch, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {plainTable} from 'page/ui/table.js';
import {formatCount, formatDuration, formatMemory, formatShare, percentOf} from 'page/ui/units.js';
import {findings} from 'page/views/findings.js';
import {linkedNameColumn, timeColumns} from 'page/views/functions_view.js';
import {link, showingPath} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';

/** @import {Process} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const TOP_ROWS = 6;
const FEW_SAMPLES = 100;

/** @type {(heading: string, ...content: import('page/ui/dom.js').Content[]) => HTMLElement} */
const card = (heading, ...content) =>
  el('section', {class: 'card'}, el('h2', {}, heading), ...content);

/** @param {Session} session */
export function overview(session) {
  const hasTime = session.selection.wall.ns > 0;
  const tables = el('div', {class: 'pair'}, topFunctions(session), threadTime(session));
  return el(
    'div',
    {class: 'overview', 'data-key': 'overview'},
    el(
      'div',
      {},
      warnings(session),
      hasTime ? [findingList(session), tables] : nothingSelected(session),
    ),
    el('aside', {}, runFacts(session), qualityFacts(session)),
  );
}

/** @param {Process} process */
function howItWasCut({ended_by: endedBy, signal, program}) {
  if (endedBy === 'signal') return `${program} was ended by signal ${signal}.`;
  if (endedBy !== 'checkpoint') return null;
  return `This profile is cut short: ${program} was killed, or was still running. What came after its last checkpoint is missing.`;
}

/** @param {Session} session */
function warnings({profile}) {
  const texts = [
    ...profile.processes.map(howItWasCut),
    ...profile.processes.flatMap(({notes = []}) => notes.map(({text}) => text)),
    ...profile.details.notes,
  ];
  return [...new Set(texts)].map((text) => text && warning(text));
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
    linkedNameColumn(session, 'Function'),
    ...timeColumns('self', 'Self', byFunction.selfNs, ns),
  ];
  const rows = rank(byFunction.selfNs).slice(0, TOP_ROWS);
  const heading = `Top functions by ${session.clockName}`;
  return rows.length > 0 && card(heading, plainTable(heading, columns, rows));
}

/** @param {Session} session */
function threadTime(session) {
  const {wall} = session.selection;
  const nsByActivity = session.selection.byActivity();
  const {list} = session.activities;
  const evidence = (/** @type {number} */ activity) => ({
    ...showingPath([]),
    clock: 'wall',
    activity: list[activity].name,
  });
  /** @type {Column<number>[]} */
  const columns = [
    {
      key: 'state',
      heading: 'State',
      kind: 'name',
      value: (activity) => list[activity].name,
      show: (a) => swatch(list[a].colour, link(session, evidence(a), list[a].name)),
    },
    ...timeColumns('time', 'Time', nsByActivity, wall.ns),
  ];
  const heading = 'What the threads did';
  return card(heading, plainTable(heading, columns, rank(nsByActivity).slice(0, TOP_ROWS)));
}

/** @param {Session} session */
function runFacts({profile, quality}) {
  const {processes, phases, threads} = profile;
  const wallNs = profile.wallNs;
  const cores = `${(percentOf(quality.cpuNs, wallNs) / 100).toFixed(2)} of ${processes[0].cores}`;
  const peakBytes = phases.reduce((bytes, phase) => Math.max(bytes, phase.peak_memory_bytes), 0);
  const started = new Date(processes[0].start_unix_us / 1000);
  return card(
    'The run',
    facts('pairs', [
      ['Wall time', formatDuration(wallNs)],
      ['CPU time', formatDuration(quality.cpuNs)],
      ['Cores busy', cores],
      ['Processes', processes.length > 1 && formatCount(processes.length)],
      ['Threads', formatCount(sumOf(threads, ({count = 1}) => count))],
      ['Peak memory', peakBytes > 0 && formatMemory(peakBytes)],
      ['Started', started.toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'})],
    ]),
  );
}

/** @param {Session} session */
function qualityFacts({profile, quality}) {
  const {samples, cpuNs} = quality;
  const rateHz = profile.processes.reduce((hz, process) => Math.max(hz, process.rate_hz), 0);
  const waitHz = profile.processes.reduce((hz, process) => Math.max(hz, process.wait_hz), 0);
  const isRough = samples > 0 && samples < FEW_SAMPLES;
  return card(
    'Quality of the data',
    facts('pairs', [
      ['Samples', formatCount(samples)],
      ['Rate', samples > 0 && `${formatCount(rateHz)} Hz`],
      ['Lost samples', formatCount(quality.lostSamples)],
      ['Complete stacks', samples > 0 && formatShare(quality.completeSamples, samples)],
      ['Without a name', samples > 0 && formatShare(quality.unnamedNs, cpuNs)],
      ['Unsampled CPU time', cpuNs > 0 && formatShare(quality.unsampledNs, cpuNs)],
      ['Looks at waits', waitHz > 0 ? `${formatCount(waitHz)} Hz` : 'off (CPU only)'],
    ]),
    isRough && el('p', {class: 'remark'}, 'With so few samples, shares are rough.'),
  );
}
