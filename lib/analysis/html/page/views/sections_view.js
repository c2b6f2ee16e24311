// Marked sections: how often they ran, how long they took, and what ran inside.

import {groupBy, sumOf} from 'page/data/collections.js';
import {NONE, RUNNING} from 'page/data/format.js';
import {literalItem} from 'page/data/matching.js';
import {selectedSectionTotals} from 'page/data/section_totals.js';
import {code, emptyState, listAndDetails, warning} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {histogram} from 'page/ui/histogram.js';
import {cutName} from 'page/ui/names.js';
import {sortableTable} from 'page/ui/table.js';
import {plural} from 'page/ui/units.js';
import {
  choosing,
  DURATION_COLUMNS,
  estimateRemark,
  joinTotals,
  longestFirst,
} from 'page/views/counted.js';
import {link} from 'page/views/links.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

/** @param {Session} session */
export function sectionRows({profile, selection}) {
  const partsOf = groupBy(selectedSectionTotals(selection), ({section}) => section);
  const rows = profile.sections.map(({name}, index) => {
    const parts = partsOf.get(index) ?? [];
    return {...joinTotals(index, parts), name, parts};
  });
  return rows.sort(longestFirst);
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
  if (session.profile.sections.length === 0) {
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
  const rows = sectionRows(session).filter(
    ({parts, index}) => parts.length > 0 || cpuNs[index] > 0,
  );
  if (rows.length === 0) return emptyState('No section ran in the selection');
  /** @type {Column<(typeof rows)[number]>[]} */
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
  const inside = link(
    session,
    {...switchTo('flame'), section: [literalItem(name)], zoom: ''},
    'What ran inside',
  );
  return listAndDetails([...table, note], String(index), [
    el('div', {class: 'heading'}, el('h2', {class: 'symbol'}, cutName(name)), inside),
    leftOpen > 0 && warning(`Left open ${plural(leftOpen, 'time')}.`),
    unmatched > 0 && warning(`Stopped without a start ${plural(unmatched, 'time')}.`),
    histogram(durations, ['pass', 'passes']),
  ]);
}
