// A function's source, with the time spent on each line and in what the line calls.

import {getOrCreate, sumOf} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {fileName} from 'page/data/functions.js';
import {code, remark} from 'page/ui/controls.js';
import {plainTable} from 'page/ui/table.js';
import {percentOf} from 'page/ui/units.js';

/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

/** Lines shown around one that has time. */
const CONTEXT_LINES = 4;

/** @typedef {{selfNs: number, totalNs: number}} LineTimes */

/**
 * The times of a function's lines, by file and line. Recursion through a line counts once.
 * @param {Session} session
 * @param {number} fn
 */
function timesByLine({profile: {stacks, locations, tree}, measured}, fn) {
  const byStack = measured.byStack.slice();
  const totalByStack = byStack.slice();
  for (let stack = byStack.length - 1; stack >= 0; stack--) {
    const parent = stacks.parent[stack];
    if (parent === NONE) continue;
    totalByStack[parent] += totalByStack[stack];
    const isFolded = tree.nodeOfStack[parent] === tree.nodeOfStack[stack];
    if (isFolded) byStack[parent] += byStack[stack];
  }
  /** @type {Map<number, Map<number, LineTimes>>} */
  const files = new Map();
  /** @type {Map<number, LineTimes>} */
  const lineOfStack = new Map();
  /** The nearest stack above each that is in the function too. */
  const outer = new Int32Array(byStack.length).fill(NONE);

  stacks.location.forEach((location, stack) => {
    const parent = stacks.parent[stack];
    if (parent !== NONE) outer[stack] = lineOfStack.has(parent) ? parent : outer[parent];
    const file = locations.file?.[location] ?? NONE;
    const line = locations.line?.[location];
    if (locations.function[location] !== fn || file === NONE || !line) return;
    if (totalByStack[stack] === 0 || tree.nodeOfStack[parent] === tree.nodeOfStack[stack]) return;
    const lines = getOrCreate(files, file, () => new Map());
    const times = getOrCreate(lines, line, () => ({selfNs: 0, totalNs: 0}));
    lineOfStack.set(stack, times);
    times.selfNs += byStack[stack];
    let above = outer[stack];
    while (above !== NONE && lineOfStack.get(above) !== times) above = outer[above];
    if (above === NONE) times.totalNs += totalByStack[stack];
  });
  return files;
}

/**
 * @param {Session} session
 * @param {number} file
 * @param {Map<number, LineTimes>} lines
 * @param {number} wholeNs
 */
function fileListing({profile, format}, file, lines, wholeNs) {
  const {path, lines: excerpt = []} = profile.files[file];
  const text = new Map(excerpt.map((line) => [line.number, line.text]));
  const shown = new Set(lines.keys());
  for (const line of lines.keys()) {
    for (let near = line - CONTEXT_LINES; near <= line + CONTEXT_LINES; near++) {
      if (text.has(near)) shown.add(near);
    }
  }
  /** @type {(key: keyof LineTimes, heading: string) => Column<number>} */
  const timeColumn = (key, heading) => {
    const value = (/** @type {number} */ line) => lines.get(line)?.[key] ?? 0;
    const show = (/** @type {number} */ line) => value(line) > 0 && format(value(line));
    return {key: heading.toLowerCase(), heading, kind: 'duration', value, show};
  };
  /** @type {Column<number>[]} */
  const columns = [
    timeColumn('selfNs', 'Self'),
    timeColumn('totalNs', 'Total'),
    {key: 'line', heading: 'Line', kind: 'count', value: (line) => line, show: String},
    {
      key: 'text',
      heading: fileName(path),
      kind: 'name',
      value: (line) => text.get(line) ?? '',
    },
  ];
  const rows = [...shown].sort((a, b) => a - b);
  const table = plainTable(`Source of ${path}`, columns, rows);
  table.classList.add('source');
  rows.forEach((line, i) => {
    const {style, classList} = table.tBodies[0].rows[i];
    style.setProperty('--heat', `${percentOf(lines.get(line)?.totalNs ?? 0, wholeNs)}%`);
    classList.toggle('after-gap', i > 0 && rows[i - 1] !== line - 1);
  });
  const why = profile.details.with_source
    ? [code(path), ' was not found. ', code('--source-dir'), ' says where to look.']
    : ['The page was written with ', code('--no-source'), '.'];
  return [table, text.size === 0 && remark(why)];
}

/**
 * @param {Session} session
 * @param {number} fn
 */
export function annotatedSource(session, fn) {
  const files = [...timesByLine(session, fn)];
  if (files.length === 0) {
    if (session.profile.functions[fn].origin === 'none') return [];
    return [remark('No source: its module has no debug information (', code('-g'), ').')];
  }
  const wholeNs = session.measured.byFunction.totalNs[fn];
  const nsOf = (/** @type {Map<number, LineTimes>} */ lines) =>
    sumOf(lines.values(), (line) => line.totalNs);
  files.sort(([, a], [, b]) => nsOf(b) - nsOf(a));
  return files.flatMap(([file, lines]) => fileListing(session, file, lines, wholeNs));
}
