// On random runs under random filters, each figure and finding of the page is the command's.
// TEST_SEEDS=FIRST-LAST tries others.

import assert from 'node:assert/strict';

import {assertViewsAgree} from './support/agreement.js';
import {pageSuite} from './support/page.js';
import {save, writePage} from './support/product.js';
import {Random} from './support/random.js';
import {CORES, PHASES, randomRun, SECTIONS, WAITS} from './support/random_run.js';

const [FIRST_SEED, LAST_SEED] = (process.env.TEST_SEEDS ?? '1-4').split('-').map(Number);
const MEASURES = 'cpu wall user system critical allocated allocations peak live mapped'.split(' ');
const SELECTIONS_PER_RUN = MEASURES.length / 2;
const FILTER_CHANCE = 0.25;
const NS_PER_SECOND = 1e9;

/**
 * Pairs of the address.
 * @param {Random} random
 * @param {any[]} run
 */
function randomFilters(random, run) {
  const {functions, threads, phases} = run[0];
  const anyFunction = () => {
    const {name, offset, module} = random.pick(functions);
    const isApp = run[0].modules[module]?.is_program;
    return isApp && (name === 'parse' || name.includes(', too'))
      ? `app+0x${offset.toString(16)}`
      : `=${name.replace('.part.0', '')}`;
  };
  /** @type {[key: string, value: () => string][]} */
  const choices = [
    ['process', () => String(random.pick(run).processes[0][random.pick(['pid', 'program'])])],
    ['thread', () => random.pick(['worker-*', 'io-1', String(random.pick(threads).tid)])],
    ['thread', () => 'app'],
    ['phase', () => random.pick([...PHASES, '1', '3'])],
    ['focus', anyFunction],
    ['exclude', anyFunction],
    ['exclude', anyFunction],
    random.pick([
      ['section', () => random.pick(SECTIONS)],
      ['core', () => String(random.below(CORES))],
      ['activity', () => random.pick(['running', 'ready', ...WAITS])],
    ]),
  ];
  const filters = choices
    .filter(() => random.chance(FILTER_CHANCE))
    .map(([key, value]) => [key, value()]);
  if (random.chance(0.3)) return filters;
  const fromNs = random.below(phases.at(-1).end_ns);
  const toNs = fromNs + random.spread(NS_PER_SECOND / 100, 2 * NS_PER_SECOND);
  return [
    ...filters,
    ['from', String(fromNs / NS_PER_SECOND)],
    ['to', String(toNs / NS_PER_SECOND)],
  ];
}

/** @type {Parameters<typeof pageSuite>[1]} */
const tests = {};
for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
  tests[`seed ${seed}`] = async (viewer) => {
    const random = new Random(seed);
    const run = randomRun(random);
    await viewer.open(writePage(...run.map((profile) => save(profile))));
    let tables = 0;
    for (let turn = 0; turn < SELECTIONS_PER_RUN; turn++) {
      const filters = randomFilters(random, run);
      const measure = MEASURES[(seed * SELECTIONS_PER_RUN + turn) % MEASURES.length];
      const state = [...filters, ['clock', measure], ['inline', random.pick(['0', '0', '1'])]];
      const seen = await assertViewsAgree(viewer, state, 'solve');
      // Or else the page and its command would agree on ignoring one.
      for (const [key] of filters)
        assert.ok(seen[0].command.includes(`--${key.replace('activity', 'state')} `), key);
      tables += seen.filter((shown) => Object.keys(shown.tables).length > 0).length;
    }
    assert.ok(tables > SELECTIONS_PER_RUN);
  };
}
pageSuite('agreement', tests);
