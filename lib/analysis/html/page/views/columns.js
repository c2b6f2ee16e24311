// Columns that the tables of several views have.

import {isScoped, nameLine} from 'page/ui/names.js';
import {formatDuration, percentOf} from 'page/ui/units.js';
import {functionLink} from 'page/views/links.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

/**
 * @template Row
 * @param {string} key
 * @param {string} heading
 * @param {(row: Row) => number} value
 * @param {(amount: number) => string} format
 * @returns {Column<Row>}
 */
export function amountColumn(key, heading, value, format = formatDuration) {
  return {key, heading, kind: 'duration', value, show: (row) => format(value(row))};
}

/**
 * An amount, and its share of a whole.
 * @template Row
 * @param {string} key
 * @param {string} heading
 * @param {(row: Row) => number} value
 * @param {number} whole
 * @param {(amount: number) => string} [format]
 * @returns {Column<Row>[]}
 */
export function shareColumns(key, heading, value, whole, format) {
  return [
    amountColumn(key, heading, value, format),
    {
      key: `${key}_pct`,
      heading: '%',
      kind: 'percent',
      value: (row) => percentOf(value(row), whole),
    },
  ];
}

/**
 * @param {Session} session
 * @param {string} heading
 * @param {(session: Session, fn: number) => import('page/ui/dom.js').Content} show
 * @returns {Column<number>}
 */
export function functionColumn(session, heading, show = functionLink) {
  const {functions} = session.profile;
  return {
    key: 'name',
    heading,
    kind: 'name',
    value: (fn) => functions[fn].name,
    sortBy: (fn) => functions[fn].shortName,
    show: (fn) => nameLine(show(session, fn), isScoped(functions[fn].shortName)),
  };
}
