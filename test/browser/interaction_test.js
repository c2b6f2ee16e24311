// What the mouse, the keyboard and Back do, and what is drawn.

import assert from 'node:assert/strict';

import {pageSuite} from './support/page.js';
import {save, writePage} from './support/product.js';
import {shopProfile} from './support/shop.js';
import {MS, SyntheticProfile} from './support/synthetic.js';

const shop = writePage(save(shopProfile()));

const split = new SyntheticProfile();
const thread = split.addThread('app');
split.add(thread, ['main', 'solve', 'multiply'], 450 * MS);
split.add(thread, ['main', 'solve'], 150 * MS);
split.add(thread, ['main', 'load', 'multiply'], 300 * MS, {core: 1});
split.add(thread, ['main', 'save'], 100 * MS);
split.add(thread, ['main', 'save', 'write@libc.so.6'], 1000 * MS, {wait: 'disk'});
const simple = writePage(save(split));
const FIRST_LANE_PX = 26;

pageSuite('interaction', {
  async 'the flame graph shows shares, zooms, and Back undoes it'(viewer) {
    await viewer.open(simple);
    await viewer.switchTo('Flame graph');
    assert.match(await viewer.hoverFrame(2, 0.59), /^solve .* 600 ms \(60.0%\) Self 150 ms/);
    assert.match(await viewer.hoverFrame(2, 0.61), /^load .* 300 ms \(30.0%\)/);
    await viewer.clickFrame(2, 0.95);
    assert.match(await viewer.hoverFrame(2, 0.01), /^save .* 100 ms \(10.0%\)/);
    await viewer.page.reload();
    assert.match(await viewer.hoverFrame(2, 0.02), /^save/);
    await viewer.page.goBack();
    assert.match(await viewer.hoverFrame(2, 0.01), /^solve/);
    await viewer.page.goBack();
    assert.match(await viewer.textOf(viewer.main), /Findings/);
  },

  async 'the flame graph inverts, counts waits, and excludes'(viewer) {
    await viewer.open(simple, 'view=flame');
    await viewer.press('Inverted');
    assert.match(await viewer.hoverFrame(1, 0.7), /^multiply .* 750 ms \(75.0%\)/);
    assert.match(await viewer.hoverFrame(2, 0.7), /^load .* 300 ms \(30.0%\)/);
    await viewer.press('Top-down');
    await viewer.measure('Wall time');
    assert.match(await viewer.hoverFrame(2, 0.1), /^save .* 1.10 s \(55.0%\).* On a CPU 100 ms/);
    await viewer.clickFrame(2, 0.1);
    await viewer.press('Exclude');
    assert.match(await viewer.hoverFrame(2, 0.1), /^solve .* 600 ms \(66.7%\)/);
    await viewer.page.getByTitle('Remove: exclude save').click();
    assert.match(await viewer.hoverFrame(2, 0.1), /^save/);
  },

  async 'a search marks frames, sums their time and narrows the table'(viewer) {
    await viewer.open(simple);
    await viewer.type('/', 'M', 'u', 'l');
    assert.equal(
      await viewer.textOf(viewer.main.locator('output')),
      '1 function, 75.0% of the time',
    );
    const found = await viewer.themeColour('--found');
    assert.equal(await viewer.colourAt(await viewer.framePoint(3, 0.3)), found);
    assert.notEqual(await viewer.colourAt(await viewer.framePoint(2, 0.3)), found);
    await viewer.switchTo('Functions');
    assert.deepEqual(await viewer.valuesOf('Functions', 'name'), ['multiply']);
  },

  async 'the table sorts both ways'(viewer) {
    await viewer.open(simple, 'view=functions');
    const names = async () => (await viewer.valuesOf('Functions', 'name')).join(' ');
    assert.equal(await names(), 'multiply solve save main load');
    await viewer.press('Total');
    assert.equal(await names(), 'main multiply solve load save');
    await viewer.press('Function');
    assert.equal(await names(), 'load main multiply save solve');
    await viewer.type('Enter');
    assert.equal(await names(), 'solve save multiply main load');
  },

  async 'lanes show states, cores and zoomed ranges, in light and dark'(viewer) {
    const colourAt = async (/** @type {number} */ share, y = FIRST_LANE_PX) =>
      viewer.colourAt(await viewer.timelinePoint(share, y));
    await viewer.open(simple);
    const lightRunning = await viewer.themeColour('--running');
    assert.equal(await colourAt(0.48), lightRunning);
    assert.equal(await colourAt(0.7), await viewer.themeColour('--wait-1'));
    await viewer.page.mouse.move(...(await viewer.timelinePoint(0.7, FIRST_LANE_PX)));
    assert.match(await viewer.textOf(viewer.tooltip), /at 1.40\d s disk write save main/);

    await viewer.dragRange(0.1, 0.4);
    await viewer.press('Zoom to range');
    await viewer.press('Dark');
    assert.notEqual(await colourAt(0.9), lightRunning);
    assert.equal(await colourAt(0.9), await viewer.themeColour('--running'));

    await viewer.press('Cores');
    const secondLanePx = FIRST_LANE_PX + 22;
    const busy = await viewer.themeColour('--thread-1');
    assert.deepEqual([await colourAt(0.4), await colourAt(0.95, secondLanePx)], [busy, busy]);
    assert.equal(await colourAt(0.95), await viewer.themeColour('--track'));
  },

  async "a holder's lane is underlined while others wait for its mutex"(viewer) {
    const profile = new SyntheticProfile();
    const [holder, waiter] = ['auditor', 'clerk'].map((name) => profile.addThread(name));
    const lock = {name: 'ledger', holder, heldIn: ['audit']};
    profile.add(holder, ['audit'], 1000 * MS, {wait: 'sleep'});
    profile.add(waiter, ['book'], 500 * MS);
    profile.add(waiter, ['book'], 500 * MS, {wait: 'mutex', lock});
    await viewer.open(writePage(save(profile)));
    const bottomOfLanePx = FIRST_LANE_PX + 14;
    const [before, during] = await Promise.all(
      [0.4, 0.6].map((share) => viewer.timelinePoint(share, bottomOfLanePx)),
    );
    assert.equal(await viewer.colourAt(before), await viewer.themeColour('--wait-1'));
    assert.equal(await viewer.colourAt(during), await viewer.themeColour('--mutex'));
    await viewer.page.mouse.move(...during);
    assert.match(await viewer.textOf(viewer.tooltip), /holds ledger, wanted by 1 thread sleep/);
  },

  async 'the wheel zooms the timeline, and the address follows'(viewer) {
    await viewer.open(simple);
    await viewer.page.mouse.move(...(await viewer.timelinePoint(0.5, FIRST_LANE_PX)));
    await viewer.page.keyboard.down('Control');
    await viewer.page.mouse.wheel(0, -300);
    await viewer.page.keyboard.up('Control');
    await viewer.page.waitForURL(/left=/);
    const state = await viewer.fragment();
    const ends = ['left', 'right'].map((end) => Number(state.get(end)).toFixed(2));
    assert.deepEqual(ends, ['0.50', '1.50']);
  },

  async 'the keyboard alone selects, zooms and focuses'(viewer) {
    await viewer.open(simple);
    await viewer.type('2');
    await viewer.type('t', 'ArrowRight', ...Array(6).fill('Shift+ArrowRight'), 'ArrowRight');
    assert.equal(String(await viewer.fragment()), 'view=flame&from=0.1&to=0.8');
    await viewer.type('2', 'ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.match(await viewer.textOf(viewer.tooltip), /^load .* 200 ms/);
    await viewer.type('Enter', 'f', '3');
    assert.deepEqual(await viewer.valuesOf('Functions', 'name'), ['multiply', 'main', 'load']);
    await viewer.page.getByRole('row', {name: 'multiply'}).first().press('End');
    assert.equal(await viewer.textOf(viewer.main.locator('h2')), 'load');
  },

  async 'each finding leads to its evidence'(viewer) {
    await viewer.open(shop);
    /** @type {[finding: RegExp, evidence: RegExp][]} */
    const cases = [
      [/Hottest path 50.4% .* serve › shop::Cart<>::Price/, /Zoom out shop::Cart<>::Price/],
      [/Contended mutex .* stock_mutex, above all in commit.* held in reindex/, /Waiter .* Holder/],
      [/Longest wait 200 ms blocked \(pipe\) in main › load /, /Zoom out load/],
      [/Starved of a core 2 threads waited 765 ms/, /state ready × 765 ms/],
      [/Longest section order took 1.24 s in 80 passes/, /Median/],
    ];
    for (const [i, [finding, evidence]] of cases.entries()) {
      const item = viewer.page.getByRole('listitem').nth(i);
      assert.match(await viewer.textOf(item), finding);
      await item.getByRole('link', {name: '→'}).click();
      assert.match(await viewer.textOf(viewer.page.locator('#app')), evidence);
      await viewer.page.goBack();
    }
    await viewer.dragRange(0, 0.1);
    assert.match(await viewer.textOf(viewer.main), /Hottest path .* main › load › parse/);
    assert.doesNotMatch(await viewer.textOf(viewer.main), /mutex/);
  },
});
