// What the views of sections and of calls share.

import {sumOf} from 'page/data/collections.js';
import {countOf, joinDurations, MEDIAN, P99, percentile} from 'page/data/durations.js';
import {remark} from 'page/ui/controls.js';

/** @import {Durations, Totals} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

/** @typedef {{index: number, count: number, durations: Durations, isEstimate: boolean}} Counted */

/**
 * Joins the totals of a section or a function over threads and phases.
 * @param {number} index
 * @param {Totals[]} parts
 * @returns {Counted}
 */
export function joinTotals(index, parts) {
  return {
    index,
    isEstimate: parts.some((part) => part.isEstimate),
    count: sumOf(parts, (part) => part.count),
    durations: joinDurations(parts.flatMap((part) => part.durations ?? [])),
  };
}

/** @type {(a: Counted, b: Counted) => number} */
export const longestFirst = (a, b) =>
  b.durations.total_ns - a.durations.total_ns || b.count - a.count;

/** @param {Counted} row */
const isTimed = ({durations}) => countOf(durations) > 0 || durations.total_ns > 0;

/** @type {Record<string, Column<Counted>>} */
export const DURATION_COLUMNS = {
  total: {
    key: 'total',
    heading: 'Total',
    kind: 'duration',
    value: (row) => (isTimed(row) ? row.durations.total_ns : null),
  },
  median: {
    key: 'median',
    heading: 'Median',
    kind: 'duration',
    value: (row) => percentile(row.durations, MEDIAN),
  },
  p99: {
    key: 'p99',
    heading: 'p99',
    kind: 'duration',
    value: (row) => percentile(row.durations, P99),
  },
};

/**
 * Which row the address names, and how to choose another.
 * @template {Counted} Row
 * @param {Session} session
 * @param {Row[]} rows
 */
export function choosing({address, state}, rows) {
  return {
    idOf: (/** @type {Row} */ row) => String(row.index),
    chosen: rows.find((row) => String(row.index) === state.item) ?? rows[0],
    choose: (/** @type {Row} */ row) => address.go({item: String(row.index)}),
  };
}

/**
 * @param {Counted[]} rows
 * @param {string} source What the estimates come from.
 */
export function estimateRemark(rows, source) {
  const text = `The selection cuts through the measured totals, so these are estimates from ${source}.`;
  return rows.some((row) => row.isEstimate) && remark(text);
}
