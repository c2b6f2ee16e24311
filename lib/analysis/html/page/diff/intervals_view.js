// The rows of a diff, each with its interval drawn around the line of no change.

import {clamp} from 'page/data/collections.js';
import {emptyState} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {cutNameLine, searchMatches} from 'page/ui/names.js';
import {sortableTable} from 'page/ui/table.js';
import {formatterOf} from 'page/ui/units.js';

/** @import {DiffAddress} from 'page/diff/diff_page.js' */
/** @import {DiffJson, DiffRow} from 'page/diff/format.js' */
/** @import {Column} from 'page/ui/table.js' */

/** How far the plot may reach to each side, in percent. */
const REACHES = [10, 25, 50, 100];
/** The plot is made wide enough for the intervals of this many of the first rows. */
const LEADING_ROWS = 3;
const SIGNS = {slower: '▲', faster: '▼', same: '=', inconclusive: '?'};

/** @param {DiffRow} row */
export function verdictBadge({verdict, verdict_text: text}) {
  return el('span', {class: `verdict ${verdict}`}, `${SIGNS[verdict]} ${text}`);
}

/** @param {DiffRow[]} rows */
function reachFor(rows) {
  const onBothSides = rows.filter((row) => row.old_cost > 0 && row.new_cost > 0);
  const ends = onBothSides.slice(0, LEADING_ROWS).flatMap((row) => [row.low_pct, row.high_pct]);
  const farthest = Math.max(0, ...ends.map((percent) => Math.abs(percent ?? Infinity)));
  return REACHES.find((reach) => reach >= farthest) ?? Math.max(...REACHES);
}

/**
 * @param {DiffRow} row
 * @param {number} reach
 */
function intervalPlot(row, reach) {
  const place = (/** @type {number | null} */ percent) =>
    `${clamp(50 + (50 * (percent ?? Infinity)) / reach, 0, 100)}%`;
  const props = {
    class: `interval ${row.verdict}`,
    '--low': place(row.low_pct),
    '--high': place(row.high_pct),
    '--change': place(row.change_pct),
  };
  return el('div', props);
}

/**
 * @param {DiffJson} diff
 * @param {DiffAddress} address
 */
export function intervalsView(diff, address) {
  const found = searchMatches(
    diff.rows.map(({label}) => label),
    address.state.search,
  );
  const rows = diff.rows.filter((_, i) => !found || found[i]);
  if (rows.length === 0) return emptyState(found ? 'No row matches' : 'No row to compare');

  const reach = reachFor(diff.rows);
  const change = (/** @type {DiffRow} */ row) => row.change_pct ?? Infinity;
  /** @type {(side: 'old' | 'new', heading: string) => Column<DiffRow>} */
  const costColumn = (key, heading) => {
    const value = (/** @type {DiffRow} */ row) => row[`${key}_cost`] * diff.per_number;
    return {
      key,
      heading,
      kind: 'duration',
      value,
      show: (row) => formatterOf(diff.unit)(value(row)),
    };
  };
  /** @type {Column<DiffRow>[]} */
  const columns = [
    {
      key: 'name',
      heading: 'Name',
      kind: 'name',
      value: (row) => row.name,
      sortBy: (row) => row.label,
      show: (row) => cutNameLine(row.label),
    },
    {key: 'kind', heading: 'Kind', kind: 'text', value: (row) => row.kind},
    costColumn('old', 'Old'),
    costColumn('new', 'New'),
    {
      key: 'change',
      heading: 'Change',
      kind: 'count',
      value: change,
      show: (row) => row.change_text,
    },
    {
      key: 'plot',
      heading: `−${reach}% 0 +${reach}%`,
      kind: 'count',
      value: change,
      show: (row) => intervalPlot(row, reach),
    },
    {
      key: 'interval',
      heading: 'Interval',
      kind: 'count',
      value: (row) => row.low_pct,
      show: (row) => row.interval_text,
    },
    {
      key: 'verdict',
      heading: 'Verdict',
      kind: 'text',
      value: (row) => row.verdict,
      show: verdictBadge,
    },
  ];
  const table = sortableTable('Intervals', columns, rows, address);
  return el('div', {class: 'list wide intervals', 'data-key': 'list'}, table);
}
