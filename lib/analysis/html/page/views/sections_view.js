// Marked sections: how often they ran, how long they took, and what ran inside.

import {cacheLast, sumOf} from 'page/data/collections.js';
import {NONE, RUNNING} from 'page/data/format.js';
import {SectionSamples} from 'page/data/measured_totals.js';
import {code, emptyState, listAndDetails, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {histogram} from 'page/ui/histogram.js';
import {sortableTable} from 'page/ui/table.js';
import {plural} from 'page/ui/units.js';
import {choosing, DURATION_COLUMNS, estimateRemark, joinTotals} from 'page/views/counted.js';
import {link} from 'page/views/links.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */
/** @import {Counted} from 'page/views/counted.js' */

const sectionSamplesOf = cacheLast(
  (/** @type {Session} */ {profile}) => new SectionSamples(profile),
);

/** @param {Session} session */
export function sectionRows(session) {
  const {sections, sectionTotals} = session.profile;
  const isCut = session.isFiltered && sections.length > 0;
  const totals = isCut
    ? sectionSamplesOf(session).selectedTotals(session.selection)
    : sectionTotals;
  return joinTotals(session, sections, totals, (part) => part.section);
}

/** @param {Session} session */
function cpuNsBySection({profile, selection}) {
  const {samples, sectionSets, rowsOfState} = profile;
  const nsBySet = new Float64Array(sectionSets.length);
  for (const row of rowsOfState[RUNNING]) {
    if (samples.sectionSet[row] !== NONE) nsBySet[samples.sectionSet[row]] += selection.rowNs[row];
  }
  const ns = new Float64Array(profile.sections.length);
  profile.sectionSets.forEach((sections, set) => {
    for (const section of new Set(sections)) ns[section] += nsBySet[set];
  });
  return ns;
}

/** @param {Session} session */
export function sectionsView(session) {
  const rows = sectionRows(session);
  if (rows.length === 0) {
    return emptyState('No marked sections', [
      'Put ',
      code('#pragma profile NAME start'),
      ' and ',
      code('stop'),
      ' around some code and build it with ',
      code('sampler cc'),
      ' to time each pass through it.',
    ]);
  }
  const cpuNs = cpuNsBySection(session);
  /** @type {Column<Counted>[]} */
  const columns = [
    {key: 'name', heading: 'Section', kind: 'name', value: (row) => row.name},
    {key: 'count', heading: 'Passes', kind: 'count', value: (row) => row.count},
    {...DURATION_COLUMNS.total, key: 'wall', heading: 'Wall'},
    {key: 'cpu', heading: 'CPU', kind: 'duration', value: (row) => cpuNs[row.index]},
    DURATION_COLUMNS.median,
    DURATION_COLUMNS.p99,
  ];
  const choice = choosing(session, rows);
  const table = sortableTable('Sections', columns, rows, session.address, choice);
  const note = estimateRemark(rows, 'the samples');

  const {index, name, parts, durations} = choice.chosen;
  const leftOpen = sumOf(parts, (part) => part.left_open ?? 0);
  const unmatched = sumOf(parts, (part) => part.unmatched_stops ?? 0);
  const inside = link(session, {...switchTo('flame'), section: index, zoom: ''}, 'What ran inside');
  return listAndDetails([...table, note], String(index), [
    el('div', {class: 'heading'}, el('h2', {class: 'symbol'}, name), inside),
    leftOpen > 0 && warning(`Left open ${plural(leftOpen, 'time')}.`),
    unmatched > 0 && warning(`Stopped without a start ${plural(unmatched, 'time')}.`),
    histogram(durations, ['pass', 'passes']),
  ]);
}
