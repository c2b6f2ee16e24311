// Under the same filters, the page and the command line give the same figures.

import assert from 'node:assert/strict';

import {assertFunctionsAsReported, assertSameTime} from './support/figures.js';
import {pageSuite} from './support/page.js';
import {samplerJson, save, writePage} from './support/product.js';
import {PRICE, shopProfile} from './support/shop.js';

const profile = save(shopProfile());
const page = writePage(profile);

pageSuite('figures', {
  async 'on both clocks'(viewer) {
    await viewer.open(page);
    await assertFunctionsAsReported(viewer, profile);
    await viewer.measure('Wall time');
    await assertFunctionsAsReported(viewer, profile, '--clock', 'wall');
  },

  async 'of system time, which this profile lacks'(viewer) {
    await viewer.open(page, 'view=functions');
    await viewer.measure('System time');
    assert.match(await viewer.textOf(viewer.page.locator('body')), /are unknown for 100/);
    assert.match(await viewer.textOf(viewer.main), /No sample here is known to be of system time/);
  },

  async 'of the run and its quality'(viewer) {
    await viewer.open(page);
    const {summary} = samplerJson('report', profile);
    const fact = (/** @type {string} */ name) =>
      viewer.textOf(viewer.page.locator(`[data-fact="${name}"]`));
    assert.equal(await fact('Wall time'), `${summary.wall_s.toFixed(2)} s`);
    assert.equal(await fact('CPU time'), `${summary.cpu_s.toFixed(2)} s`);
    assert.equal(await fact('CPU samples'), String(summary.samples));
    assert.equal(await fact('Complete stacks'), `${summary.complete_stacks_pct.toFixed(1)}%`);
    assert.equal(await fact('Without a name'), `${summary.unnamed_pct.toFixed(1)}%`);
  },

  async 'after excluding and focusing'(viewer) {
    await viewer.open(page, 'view=functions&clock=wall');
    await viewer.press('Exclude');
    const excluded = [
      '--clock',
      'wall',
      '--exclude',
      ...(await viewer.fragment()).getAll('exclude'),
    ];
    await assertFunctionsAsReported(viewer, profile, ...excluded);
    await viewer.page.getByRole('cell', {name: 'parse', exact: true}).first().click();
    await viewer.press('Focus');
    await assertFunctionsAsReported(viewer, profile, ...excluded, '--focus', 'parse');

    await viewer.open(page, `${new URLSearchParams({exclude: `=${PRICE}`})}&exclude==load`);
    await assertFunctionsAsReported(viewer, profile, '--exclude', `${PRICE},load`);
  },

  async 'in a dragged range'(viewer) {
    await viewer.open(page);
    await viewer.dragRange(0.6, 0.1);
    const state = await viewer.fragment();
    assert.ok(Math.abs(Number(state.get('from')) - 0.26) < 0.01, String(state));
    assert.ok(Math.abs(Number(state.get('to')) - 1.56) < 0.01, String(state));
    await assertFunctionsAsReported(viewer, profile, ...(await viewer.rangeFlags()));
    await viewer.measure('Wall time');
    await assertFunctionsAsReported(
      viewer,
      profile,
      '--clock',
      'wall',
      ...(await viewer.rangeFlags()),
    );
  },

  async 'of a phase, a section, a thread, a core and a state'(viewer) {
    const {mouse} = viewer.page;
    const clickLabel = async (/** @type {number} */ y) =>
      mouse.click(...(await viewer.timelinePoint(-0.1, y)));
    /** @type {[click: () => Promise<void>, flags: string[]][]} */
    const cases = [
      [async () => mouse.click(...(await viewer.timelinePoint(0.1, 28))), ['--phase', 'load']],
      [() => clickLabel(50), ['--section', 'order']],
      [() => clickLabel(106), ['--thread', 'worker-0']],
      [() => viewer.press('ready'), ['--state', 'ready', '--clock', 'wall']],
      [() => viewer.press('Cores').then(() => clickLabel(106)), ['--core', '1']],
    ];
    await viewer.open(page, 'clock=wall');
    await viewer.page.getByRole('link', {name: 'Leave out 1 idle thread'}).click();
    await assertFunctionsAsReported(
      viewer,
      profile,
      '--clock',
      'wall',
      '--thread',
      'shop,worker-*',
    );
    await viewer.open(page);
    for (const [click, flags] of cases) {
      await click();
      await assertFunctionsAsReported(viewer, profile, ...flags);
      await viewer.page.evaluate(() => (location.hash = ''));
    }
  },

  async 'of several processes, which started at different times'(viewer) {
    const later = save(shopProfile({pid: 200, start_unix_us: 1.7e15 + 900_000}));
    await viewer.open(writePage(profile, later));
    await assertFunctionsAsReported(viewer, profile, later);
    await viewer.dragRange(0.2, 0.5);
    await assertFunctionsAsReported(viewer, profile, later, ...(await viewer.rangeFlags()));
  },

  async 'of a page that was written with filters'(viewer) {
    const flags = ['--clock', 'wall', '--hide', 'commit', '--exclude', 'load'];
    await viewer.open(writePage(profile, ...flags));
    assert.match(await viewer.textOf(viewer.main.locator('.warning').first()), /exclude/i);
    await assertFunctionsAsReported(viewer, profile, ...flags);
  },

  async 'of callers and callees, where recursion counts once'(viewer) {
    await viewer.open(page, 'view=functions&search=parse&from=0&to=0.59');
    assert.deepEqual(await viewer.valuesOf('Called by', 'name', 'time'), ['load 380000000']);
    assert.match(await viewer.textOf(viewer.main), /recurs/);
    assert.deepEqual(await viewer.valuesOf('Calls', 'name', 'time'), ['libz.so.1+0x40 80000000']);
  },

  async 'of sections and calls in a range'(viewer) {
    const flags = ['--from', '0.7s', '--to', '1.3s'];
    await viewer.open(page, 'view=sections&from=0.7&to=1.3');
    const [section] = await viewer.rowsOf('Sections');
    const [reportedSection] = samplerJson('sections', profile, ...flags).rows;
    assert.equal(Number(section.count.value), reportedSection.count);
    assertSameTime(section.wall.value, reportedSection.wall_s, 'wall');
    assert.match(await viewer.textOf(viewer.main), /these are estimates/);

    await viewer.switchTo('Calls');
    const [call] = await viewer.rowsOf('Calls');
    const [reportedCall] = samplerJson('calls', profile, ...flags).rows;
    assert.equal(Number(call.calls.value), reportedCall.calls);
    assertSameTime(call.total.value, reportedCall.total_s, 'total');
  },

  async 'of locks, sections and calls'(viewer) {
    await viewer.open(page, 'view=locks');
    const [lock] = await viewer.rowsOf('Locks');
    const waited = samplerJson('locks', profile).rows.reduce((sum, row) => sum + row.wait_s, 0);
    assertSameTime(lock.wait.value, waited, 'wait');
    assert.match(await viewer.textOf(viewer.main), /Holder serve › commit › reindex/);
    await viewer.page.getByLabel('Histogram of the lengths of 80 waits').waitFor();

    await viewer.switchTo('Sections');
    const [section] = await viewer.rowsOf('Sections');
    const [reportedSection] = samplerJson('sections', profile).rows;
    assert.equal(Number(section.count.value), reportedSection.count);
    for (const key of ['wall', 'cpu', 'median', 'p99']) {
      assertSameTime(section[key].value, reportedSection[`${key}_s`], key);
    }
    await viewer.page.getByLabel('Histogram of the lengths of 80 passes').waitFor();

    await viewer.switchTo('Calls');
    const [call] = await viewer.rowsOf('Calls');
    const [reportedCall] = samplerJson('calls', profile).rows;
    assert.equal(Number(call.calls.value), reportedCall.calls);
    for (const key of ['total', 'median', 'p99']) {
      assertSameTime(call[key].value, reportedCall[`${key}_s`], key);
    }
    assert.equal((await viewer.rowsOf('Kept calls')).length, 20);
  },
});
