// A table that can be sorted, and whose rows can be chosen by mouse or keyboard.

import {button} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {formatCount, formatDuration, formatPercent} from 'page/ui/units.js';

/** @import {Content} from 'page/ui/dom.js' */

export const ROWS_AT_A_TIME = 40;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key
 * @property {string} heading
 * @property {'name' | 'text' | 'count' | 'duration' | 'percent'} kind
 * @property {(row: Row) => string | number | null} value Null if unknown.
 * @property {(row: Row) => Content} [show] Replaces the usual text of the value.
 * @property {(row: Row) => string} [sortBy] What is shown, where that is not the value.
 */

/** @typedef {import('page/ui/address.js').Address<{sort: string, rows: number}>} TableAddress */

/**
 * @template Row
 * @typedef {object} Choosing
 * @property {(row: Row) => string} idOf
 * @property {Row | undefined} chosen
 * @property {(row: Row) => void} choose
 */

/** "worker-2" comes before "worker-10". */
const TEXT_ORDER = new Intl.Collator('en', {numeric: true});

const FORMATS = {count: formatCount, duration: formatDuration, percent: formatPercent};

/** @param {Column<any>} column */
const isText = (column) => column.kind === 'name' || column.kind === 'text';

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function cell(column, row) {
  const value = column.value(row);
  const props = {class: column.kind, 'data-column': column.key, 'data-value': value ?? undefined};
  const title = column.sortBy && cutName(String(value));
  if (column.show) return el('td', {...props, title}, column.show(row));
  if (value === null) return el('td', props, '–');
  if (column.kind === 'name' || column.kind === 'text') {
    return el('td', {...props, title: value}, String(value));
  }
  const bar = column.kind === 'percent' ? `${value}%` : undefined;
  return el('td', {...props, '--bar': bar}, FORMATS[column.kind](Number(value)));
}

/**
 * A table of rows in their given order.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function plainTable(label, columns, rows) {
  const headings = columns.map(({kind, key, heading}) =>
    el('th', {class: kind, scope: 'col', 'data-column': key}, heading),
  );
  const line = (/** @type {Row} */ row) =>
    el(
      'tr',
      {},
      columns.map((column) => cell(column, row)),
    );
  const head = el('thead', {}, el('tr', {}, headings));
  return el('table', {'aria-label': label}, head, el('tbody', {}, rows.map(line)));
}

/** @type {(a: string | number, b: string | number) => number} */
export function compare(a, b) {
  if (typeof a === 'string' && typeof b === 'string') return TEXT_ORDER.compare(a, b);
  return Number(a > b) - Number(a < b);
}

/**
 * Numbers sort largest first and text from A, unless `sort` is the column's key after a "-".
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {string} sort
 */
export function sortRows(rows, columns, sort) {
  const column = columns.find(({key}) => key === sort || `-${key}` === sort);
  if (!column) return rows;
  const direction = isText(column) === (column.key === sort) ? 1 : -1;
  const keyed = rows.map((row) => ({
    row,
    value: (column.sortBy ?? column.value)(row) ?? -Infinity,
  }));
  keyed.sort((a, b) => direction * compare(a.value, b.value));
  return keyed.map(({row}) => row);
}

/**
 * A table whose order and length are in the address.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows In their usual order.
 * @param {Pick<TableAddress, 'state' | 'go' | 'amend'>} address
 * @param {Choosing<Row>} [choosing]
 */
export function sortableTable(label, columns, rows, address, choosing) {
  const {sort, rows: limit} = address.state;
  const shown = sortRows(rows, columns, sort).slice(0, limit);
  const table = plainTable(label, columns, shown);

  table.querySelectorAll('th').forEach((heading, i) => {
    const {key, heading: text} = columns[i];
    const resort = () => address.go({sort: sort === key ? `-${key}` : key});
    heading.replaceChildren(button(text, resort, {'data-key': `sort ${key}`}));
    if (sort === key || sort === `-${key}`) {
      heading.ariaSort = isText(columns[i]) === (sort === key) ? 'ascending' : 'descending';
    }
  });
  if (choosing) makeChoosable([...table.tBodies[0].rows], shown, choosing);

  const showMore = () => address.amend({rows: 2 * shown.length + ROWS_AT_A_TIME});
  const hidden = formatCount(rows.length - shown.length);
  const more = button(`Show more (${hidden} left)`, showMore, {class: 'more', 'data-key': 'more'});
  return [table, rows.length > shown.length && more];
}

/**
 * @template Row
 * @param {HTMLTableRowElement[]} lines
 * @param {Row[]} rows
 * @param {Choosing<Row>} choosing
 */
function makeChoosable(lines, rows, {idOf, chosen, choose}) {
  const tabStop = chosen && rows.includes(chosen) ? chosen : rows[0];
  lines.forEach((line, i) => {
    line.dataset.key = `row ${idOf(rows[i])}`;
    line.tabIndex = rows[i] === tabStop ? 0 : -1;
    line.ariaCurrent = String(rows[i] === chosen);
    line.addEventListener('click', () => choose(rows[i]));
    line.addEventListener('keydown', (event) => {
      const target = {ArrowUp: i - 1, ArrowDown: i + 1, Home: 0, End: rows.length - 1, Enter: i};
      const next = target[/** @type {keyof typeof target} */ (event.key)];
      if (!lines[next]) return;
      event.preventDefault();
      lines[next].focus();
      choose(rows[next]);
    });
  });
}
