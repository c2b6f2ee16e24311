// Choosing phases, threads, processes, calls and moments, and finding the way back.

import assert from 'node:assert/strict';

import {assertFunctionsAsReported} from './support/figures.js';
import {pageSuite} from './support/page.js';
import {inShell, save, writePage} from './support/product.js';
import {Random} from './support/random.js';
import {randomRun} from './support/random_run.js';
import {shopProfile} from './support/shop.js';
import {MS, SyntheticProfile} from './support/synthetic.js';

const PHASE_ROW_PX = 28;

function recurringPhases() {
  const profile = new SyntheticProfile();
  const thread = profile.addThread('app');
  for (const phase of ['step', 'save', 'step', 'save']) {
    profile.beginPhase(phase);
    profile.add(thread, ['main', phase], 250 * MS);
  }
  return save(profile);
}

function manyThreads() {
  const profile = new SyntheticProfile();
  for (let i = 0; i < 200; i++) {
    const thread = profile.addThread(`${i % 2 === 0 ? 'io' : 'worker'}-${i}`);
    profile.add(thread, ['main', `job${i}`], (i === 187 ? 1000 : 8) * MS);
  }
  return writePage(save(profile));
}

const phased = recurringPhases();
const crowd = manyThreads();

pageSuite('selecting', {
  async 'a click takes all instances of a phase, and with Shift one'(viewer) {
    const {mouse, keyboard} = viewer.page;
    await viewer.open(writePage(phased));
    await mouse.click(...(await viewer.timelinePoint(0.6, PHASE_ROW_PX)));
    await assertFunctionsAsReported(viewer, phased, '--phase', 'step');
    await keyboard.down('Shift');
    await mouse.click(...(await viewer.timelinePoint(0.6, PHASE_ROW_PX)));
    await keyboard.up('Shift');
    await assertFunctionsAsReported(viewer, phased, '--phase', '3');
  },

  async 'a few keys reach a phase and the graph'(viewer) {
    await viewer.open(writePage(phased));
    await viewer.type('t', 'p', 'p', '2', 'ArrowDown', 'ArrowDown');
    assert.match(await viewer.command(), /--phase save/);
    assert.match(await viewer.textOf(viewer.tooltip), /^save .* 500 ms/);
  },

  async 'many threads are sorted, found and pooled'(viewer) {
    await viewer.open(crowd, 'view=threads');
    assert.match((await viewer.valuesOf('Threads', 'name'))[0], /^worker-187 /);
    await viewer.press('Pool by name');
    assert.deepEqual(await viewer.valuesOf('Threads', 'name', 'cost'), [
      `worker-* ${1792 * MS}`,
      `io-* ${792 * MS}`,
      `io-0 (main) ${8 * MS}`,
    ]);
    await viewer.press('Pool by name');
    await viewer.type('n', ...'io-42');
    assert.deepEqual(await viewer.valuesOf('Threads', 'name'), ['io-42 (142)']);
  },

  async 'a process is chosen in the tree'(viewer) {
    const files = [
      save(shopProfile()),
      save(shopProfile({pid: 200, parent_pid: 100, command: ['./shop', 'child']})),
    ];
    await viewer.open(writePage(...files), 'view=processes');
    await viewer.main.getByRole('link', {name: './shop child'}).click();
    await assertFunctionsAsReported(viewer, ...files, '--process', '200');
  },

  async 'the slowest call leads to its thread and time'(viewer) {
    const profile = new SyntheticProfile();
    const [server, other] = ['server', 'other'].map((name) => profile.addThread(name));
    profile.add(server, ['handle', 'parse'], 100 * MS);
    profile.add(server, ['handle', 'fetch'], 300 * MS, {wait: 'socket'});
    profile.add(other, ['unrelated'], 400 * MS);
    profile.addCalls(['handle'], server, [100 * MS, 300 * MS]);
    await viewer.open(writePage(save(profile)), 'view=calls');
    await viewer.main.getByRole('link', {name: '300 ms'}).click();
    await viewer.switchTo('Functions');
    const shown = await viewer.valuesOf('Functions', 'name', 'self');
    assert.deepEqual(shown, [`fetch ${300 * MS}`, 'handle 0']);
  },

  async 'a click on the memory shows who held it then'(viewer) {
    await viewer.open(writePage(save(randomRun(new Random(1))[0])), 'view=functions');
    await viewer.page.mouse.click(...(await viewer.timelinePoint(0.5, 70)));
    assert.match(await viewer.command(), /--to .* --measure live/);
    const [reported] = JSON.parse(inShell(`${await viewer.command()} --format json`)).rows;
    assert.equal(Number((await viewer.valuesOf('Functions', 'self'))[0]), reported.self_bytes);
  },

  async 'Back restores the scroll position and leaves the theme'(viewer) {
    await viewer.open(crowd, 'view=functions');
    const list = viewer.main.locator('.list').first();
    await list.evaluate((element) => element.scrollTo(0, 500));
    await viewer.page.evaluate(() => new Promise(requestAnimationFrame));
    await viewer.switchTo('Locks');
    await viewer.press('Dark');
    const dark = await viewer.themeColour('--running');
    await viewer.page.goBack();
    await viewer.page.getByRole('table', {name: 'Functions'}).waitFor();
    assert.equal(await list.evaluate((element) => element.scrollTop), 500);
    assert.equal(await viewer.themeColour('--running'), dark);
    await viewer.press('Light');
  },

  async 'a line says why waits or all samples are missing'(viewer) {
    const withoutWaits = save(shopProfile({wait_hz: 0}));
    await viewer.open(writePage(withoutWaits));
    assert.match(await viewer.textOf(viewer.page.getByRole('note')), /--mode cpu/);
    await viewer.open(writePage(save(new SyntheticProfile())));
    assert.match(await viewer.textOf(viewer.page.getByRole('note')), /No sample was taken/);
  },
});
