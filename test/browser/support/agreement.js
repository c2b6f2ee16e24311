// Checks each view of a page against the command line that the view itself shows.

import assert from 'node:assert/strict';

import {inShell} from './product.js';

/** @import {Viewer} from './page.js' */

/** @typedef {Record<string, any>} Row */
/** @typedef {Awaited<ReturnType<typeof readInPage>>} Shown */

const NS_PER_SECOND = 1e9;
/** The command rounds each row's share to the nanosecond, in an order of rows that is its own. */
const ROUNDING_NS = 4;
const ALL_ROWS = '9999';
const CONTENTIONS_SHOWN = 20;
/** Two functions of the random runs have this name, and the command's paths don't tell them apart. */
const NAMESAKE = 'parse';
const NO_HOLDER = /^\[(unknown|no writer seen)\]$/;

/**
 * In the page: goes to a state, and reads all figures at once.
 * @param {string} fragment
 */
async function readInPage(fragment) {
  if (location.hash.slice(1) !== fragment) {
    const arrived = new Promise((resolve) => addEventListener('hashchange', resolve, {once: true}));
    location.hash = fragment;
    await arrived;
  }
  for (const more of document.querySelectorAll('details')) more.dispatchEvent(new Event('toggle'));
  /** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
  const all = (selector, within = document) => [
    .../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector)),
  ];
  const valuesOf = (/** @type {HTMLElement} */ line) =>
    Object.fromEntries(all('td', line).map(({dataset}) => [dataset.column, dataset.value ?? null]));
  const figureOf = (/** @type {HTMLElement} */ part) => ({
    value: Number(all('[data-value]', part)[0]?.dataset.value),
    text: part.textContent,
    paths: all('.path', part).map((path) => all('a', path).map(({title}) => title)),
    functions: all('a.symbol', part).map(({title}) => title),
  });
  return {
    command: all('footer code')[0].textContent,
    error: all('[data-error]')[0]?.dataset.error,
    tables: Object.fromEntries(
      all('table').map((table) => [table.ariaLabel, all('tbody tr', table).map(valuesOf)]),
    ),
    findings: Object.fromEntries(
      all('.findings li').map((item) => [all('h3', item)[0].textContent, figureOf(item)]),
    ),
    contentions: all('.contention').map(figureOf),
  };
}

/**
 * The same view's or another's JSON.
 * @param {Shown} shown
 * @param {string} [other] Replaces the name of the command.
 * @returns {{summary: Row, rows: Row[]}}
 */
function commandSays({command}, other) {
  const line = other ? command.replace(/^sampler \w+/, () => `sampler ${other}`) : command;
  return JSON.parse(inShell(`${line} --format json`));
}

/**
 * An amount of a row of the command, in the page's unit.
 * @param {Row} row
 * @param {string} stem
 */
function amount(row, stem) {
  const seconds = row[`${stem}_s`];
  if (seconds === undefined) return row[`${stem}_bytes`] ?? row[`${stem}_count`] ?? null;
  return seconds === null ? null : Math.round(seconds * NS_PER_SECOND);
}

/** @type {(rows: Row[], valueOf: (row: Row) => number) => number} */
const sum = (rows, valueOf) => rows.reduce((total, row) => total + valueOf(row), 0);

/**
 * Sums amounts that have one name.
 * @param {[name: string, amount: number][]} entries
 */
function summed(entries) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [name, value] of entries) sums.set(name, (sums.get(name) ?? 0) + value);
  return [...sums];
}

/**
 * Rows of a name and figures must be the same, in any order. Those with only zeros may be absent.
 * @param {string} what
 * @param {any[][]} shown
 * @param {any[][]} reported
 * @param {number} [slack]
 */
function assertSameRows(what, shown, reported, slack = ROUNDING_NS) {
  const tidy = (/** @type {any[][]} */ rows) =>
    rows
      .map(([name, ...figures]) => ({name, figures: figures.map(Number)}))
      .filter(({figures}) => figures.some((figure) => figure > slack))
      .sort(
        (a, b) =>
          a.name.localeCompare(b.name) ||
          a.figures[0] - b.figures[0] ||
          a.figures[1] - b.figures[1],
      );
  const [ours, theirs] = [tidy(shown), tidy(reported)];
  const forgiven = ours.map(({name, figures}, row) => ({
    name,
    figures: figures.map((figure, i) =>
      Math.abs(figure - theirs[row]?.figures[i]) <= slack ? theirs[row].figures[i] : figure,
    ),
  }));
  const lines = (/** @type {typeof ours} */ rows) =>
    rows.map(({name, figures}) => `${what}: ${name} ${figures}`);
  assert.deepEqual(lines(forgiven), lines(theirs));
}

/** @param {Shown} shown */
function checkFunctions(shown) {
  const {rows, summary} = commandSays(shown);
  const isTime = 'total_s' in summary;
  assertSameRows(
    'functions',
    (shown.tables.Functions ?? []).map((/** @type {Row} */ row) => [
      row.name,
      row.self,
      row.total,
      row.error ?? 0,
    ]),
    rows.map((row) => [
      row.name,
      amount(row, 'self'),
      amount(row, 'total'),
      amount(row, 'self_error'),
    ]),
    isTime ? ROUNDING_NS : 0,
  );
  if (shown.error) assert.equal(Number(shown.error), amount(summary, 'error'));
}

/**
 * @param {Shown} shown
 * @param {string} name Of the chosen function.
 */
function checkNeighbours(shown, name) {
  if (!shown.tables.Functions) return;
  const {rows} = commandSays(shown, `callers =${name}`);
  for (const [relation, table] of [
    ['caller', 'Called by'],
    ['callee', 'Calls'],
  ]) {
    const lines = [table, `More: ${table}`].flatMap((label) => shown.tables[label] ?? []);
    const edges = rows.filter((row) => row.relation === relation && row.name !== '[root]');
    assertSameRows(
      relation,
      summed(lines.map((line) => [line.name, Number(line.time)])),
      summed(edges.map((row) => [row.name, amount(row, 'time') ?? row.bytes ?? row.count])),
    );
  }
}

/** @param {Shown} shown */
function checkThreads(shown) {
  const {rows} = commandSays(shown);
  const measure = shown.command.match(/--measure (user|system)/)?.[1] ?? 'cpu';
  const keys = ['user', 'system', 'ready', 'blocked'];
  /** @type {Row[]} */
  const lines = shown.tables.Threads ?? [];
  assertSameRows(
    'threads',
    lines
      .filter(({name}) => name !== '[other threads]')
      .map((line) => [
        line.name.replace(/^rank \d+: /, ''),
        ...keys.map((key) => line[key]),
        line.cost,
      ]),
    rows
      .filter(({name}) => name !== '[other threads]')
      .map((row) => [
        row.tid ? `${row.name} (${row.tid})` : row.name,
        ...keys.map((key) => amount(row, key)),
        amount(row, 'total') ?? amount(row, measure),
      ]),
  );
}

/** @param {Shown} shown */
function checkProcesses(shown) {
  assertSameRows(
    'processes',
    (shown.tables.Processes ?? []).map((/** @type {Row} */ line) => [
      `${line.name} ${line.pid} ${line.below}`,
      line.total,
      line.self,
    ]),
    commandSays(shown).rows.map((row) => [
      `${row.name} ${row.pid} ${row.depth}`,
      amount(row, 'total'),
      amount(row, 'self'),
    ]),
  );
}

/** @param {Shown} shown */
function checkLocks(shown) {
  const {rows} = commandSays(shown);
  /** @type {Row[]} */
  const locks = shown.tables.Locks ?? [];
  assertSameRows(
    'locks',
    summed(locks.map((line) => [`${line.lock} ${line.kind}`, Number(line.wait)])),
    summed(rows.map((row) => [`${row.lock} ${row.kind}`, amount(row, 'wait')])),
  );
  if (locks.length === 0) return;
  const ofFirst = rows.filter(({lock, kind}) => lock === locks[0].lock && kind === locks[0].kind);
  const ends = (/** @type {string[][]} */ paths) =>
    paths.map((path) => path.slice(-2).join(';')).join(' held in ');
  assertSameRows(
    'contentions',
    shown.contentions.map(({paths, value}) => [ends(paths), value]),
    ofFirst.slice(0, CONTENTIONS_SHOWN).map((row) => {
      const paths = [row.waiter, row.holder].filter((path) => !NO_HOLDER.test(path));
      return [ends(paths.map((path) => path.split(';'))), amount(row, 'wait')];
    }),
  );
}

/**
 * @param {string} table
 * @param {string} count
 * @param {string[]} times
 */
function checkerOfCounted(table, count, times) {
  return (/** @type {Shown} */ shown) => {
    /** @type {Row[]} */
    const lines = shown.tables[table] ?? [];
    const {rows} = commandSays(shown);
    assertSameRows(
      `counts of ${table}`,
      lines.map((line) => [line.name, line[count]]),
      rows.map((row) => [row.name, row[count]]),
      0,
    );
    assertSameRows(
      table,
      lines.map((line) => [line.name, ...times.map((key) => line[key])]),
      rows.map((row) => [row.name, ...times.map((key) => amount(row, key))]),
    );
  };
}

/** @type {(shown: number, reported: number, what: string) => void} */
const assertClose = (shown, reported, what) =>
  assert.ok(Math.abs(shown - reported) <= ROUNDING_NS, `${what}: ${shown} is not ${reported}`);

/** @type {(rows: Row[], valueOf: (row: Row) => number) => number} */
const most = (rows, valueOf) => Math.max(0, ...rows.map(valueOf));

/** @typedef {Shown['contentions'][number]} Finding */

/** Runs other commands under the filters of a view. */
class Asker {
  /** @param {Shown} shown */
  constructor({command}) {
    this.flags = command.replace(/^sampler \w+|--measure \w+/g, '');
  }

  /** @param {string} command */
  text(command, measure = 'cpu') {
    return inShell(`sampler ${command} --measure ${measure} ${this.flags}`);
  }

  /**
   * @param {string} command
   * @returns {{summary: Row, rows: Row[]}}
   */
  json(command, measure = 'cpu') {
    return JSON.parse(this.text(`${command} --format json`, measure));
  }
}

/**
 * By the start of their titles.
 * @type {Record<string, (finding: Finding, ask: Asker) => void>}
 */
const FINDING_CHECKS = {
  'Critical path'({value}, ask) {
    assertClose(
      value,
      most(ask.json('report', 'critical').rows, (row) => amount(row, 'self')),
      'path',
    );
  },
  'Hottest path'({value}, ask) {
    const lines = ask.text('export --format folded').trim().split('\n');
    const paths = lines
      .filter((line) => !line.startsWith('[unsampled]'))
      .map((line) => ({line, ns: Number(line.split(' ').at(-1))}));
    const hottest = paths.sort((a, b) => b.ns - a.ns)[0];
    if (hottest.line.includes(NAMESAKE)) assert.ok(value <= hottest.ns + ROUNDING_NS);
    else assertClose(value, hottest.ns, 'hottest');
  },
  'Peak heap'({value}, ask) {
    assert.equal(value, ask.json('report').summary.heap_peak_bytes);
  },
  Contended({value, text, functions: [, holder]}, ask) {
    const rows = ask
      .json('locks')
      .rows.filter(
        ({lock, kind}) => text.includes(` for ${lock},`) && text.startsWith(`Contended ${kind}`),
      );
    assertClose(
      value,
      sum(rows, (row) => amount(row, 'wait')),
      'lock',
    );
    const held = rows.filter((row) => !NO_HOLDER.test(row.holder));
    const byHolder = summed(held.map((row) => [row.holder.split(';').at(-1), amount(row, 'wait')]));
    const blamed = byHolder.sort((a, b) => b[1] - a[1])[0]?.[0];
    if (blamed !== NAMESAKE) assert.equal(holder, blamed);
  },
  'Longest wait'({text}, ask) {
    const [, length, unit, threads = '1', reason] =
      text.match(/wait([\d.]+)\s(\S+?)(?: over (\d+) threads,)? blocked \((.*?)\)/) ?? [];
    const report = ask.text('report --top 999');
    const waits = report
      .slice(report.search(/^ *waited/m))
      .split('\n\n')[0]
      .split('\n')
      .slice(1);
    const first = waits.find(
      (line) => !/ {2}(mutex|join|unknown|spinning|PostgreSQL LWLock)|\(idle\)/.test(line),
    );
    assert.deepEqual(first?.trim().split(/ {2,}/).slice(0, 3), [
      length + unit.replace('µ', 'u'),
      threads,
      reason,
    ]);
  },
  'Starved of a core'({value, text}, ask) {
    const {summary} = ask.json('threads');
    const selectedNs =
      amount(summary, 'cpu') + amount(summary, 'ready') + amount(summary, 'blocked');
    assert.ok(value <= amount(summary, 'ready') + ROUNDING_NS);
    assert.ok(text.includes(` ${((100 * value) / selectedNs).toFixed(1)}% of all`), text);
  },
  'Longest section'({value}, ask) {
    assertClose(value, amount(ask.json('sections').rows[0], 'wall'), 'section');
  },
  Slowest({value}, ask) {
    assert.equal(
      value,
      most(ask.json('calls --log').rows, (row) => amount(row, 'duration')),
    );
  },
};

/** @param {Shown} shown */
function checkFindings(shown) {
  for (const [title, finding] of Object.entries(shown.findings)) {
    const check = Object.entries(FINDING_CHECKS).find(([start]) => title.startsWith(start))?.[1];
    assert.ok(check, title);
    check(finding, new Asker(shown));
  }
}

const VIEW_CHECKS = {
  overview: checkFindings,
  functions: checkFunctions,
  threads: checkThreads,
  processes: checkProcesses,
  locks: checkLocks,
  sections: checkerOfCounted('Sections', 'count', ['wall', 'cpu', 'median', 'p99']),
  calls: checkerOfCounted('Calls', 'calls', ['total', 'median', 'p99']),
};

/**
 * Returns what the views showed.
 * @param {Viewer} viewer
 * @param {string[][]} state Pairs of the address.
 * @param {string} [name] Of a function without namesakes, whose callers are checked too.
 */
export async function assertViewsAgree(viewer, state, name) {
  /** @type {Shown[]} */
  const seen = [];
  /** @type {(more: Record<string, string>, check: (shown: Shown) => void) => Promise<void>} */
  const look = async (more, check) => {
    const fragment = new URLSearchParams([...Object.entries({...more, rows: ALL_ROWS}), ...state]);
    const shown = await viewer.page.evaluate(readInPage, String(fragment));
    seen.push(shown);
    try {
      check(shown);
    } catch (cause) {
      assert.fail(`#${fragment}\n${shown.command}\n${cause}`);
    }
  };
  for (const [view, check] of Object.entries(VIEW_CHECKS)) await look({view}, check);
  // `sampler callers` always sees inlined frames.
  if (name)
    await look({view: 'functions', search: name, inline: '1'}, (shown) =>
      checkNeighbours(shown, name),
    );
  return seen;
}
