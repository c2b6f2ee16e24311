// What the values of the command's filters name, as in lib/analysis/filter/matching.cpp. The page
// keeps its selection in such values, so that its command line can't mean anything else. It
// understands the forms that it writes itself.

/** @import {Profile} from 'page/data/profile.js' */

const NUMBER = /^\d+$/;

/**
 * The value that stands for just this name.
 * @param {string} name
 */
export function literalItem(name) {
  const wildcardsAndNumbers = /[*?[\\]|^[\d+-]/g;
  // A list would be split or trimmed at these, or they can't be typed.
  const unfit = /,|[^ -~\u0080-\uffff]|^ | $/g;
  return name.replace(wildcardsAndNumbers, '\\$&').replace(unfit, '?');
}

/** @param {string} glob */
function globExpression(glob) {
  const source = glob.replace(/\\?[^]/g, (piece) => {
    if (piece === '*') return '[^]*';
    if (piece === '?') return '[\\0-\\x7f]'; // The command counts bytes.
    return piece.slice(-1).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  });
  return new RegExp(`^${source}$`);
}

/**
 * Marks the rows that any item names: by number if it is one, and otherwise by name.
 * @template Row
 * @param {Row[]} rows
 * @param {string[]} items
 * @param {(row: Row) => string[]} namesOf
 * @param {(row: Row, numbers: Set<number>) => boolean} hasNumber
 */
function markRows(rows, items, namesOf, hasNumber) {
  const numbers = new Set(items.filter((item) => NUMBER.test(item)).map(Number));
  const globs = items.filter((item) => !NUMBER.test(item)).map(globExpression);
  const hasName = (/** @type {Row} */ row) =>
    globs.some((glob) => namesOf(row).some((name) => glob.test(name)));
  return rows.map((row) => hasNumber(row, numbers) || hasName(row));
}

/** @typedef {(profile: Profile, items: string[]) => boolean[]} Match */

/** @type {Match} */
export const matchThreads = ({threads}, items) =>
  markRows(
    threads,
    items,
    ({name}) => [name],
    ({tid}, numbers) => numbers.has(tid),
  );

/** @type {Match} */
export const matchProcesses = ({processes}, items) =>
  markRows(
    processes,
    items,
    ({program, title = ''}) => [program, title],
    ({pid}, numbers) => numbers.has(pid),
  );

/** @type {Match} */
export const matchPhases = ({phases}, items) =>
  markRows(
    phases,
    items,
    ({name = ''}) => [name],
    ({number: first, last_number: last = first}, numbers) =>
      [...numbers].some((number) => first <= number && number <= last),
  );

/** @type {Match} */
export const matchSections = ({sections}, items) =>
  markRows(
    sections,
    items,
    ({name}) => [name],
    () => false,
  );

/** @type {Match} */
export const matchFunctions = ({functions}, items) =>
  functions.map(({wholeName, place}) => items.includes(wholeName) || items.includes(place));
