// Hostile names, profiles with little in them, and fragments that make no sense.

import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';

import {pageSuite} from './support/page.js';
import {newPath, sampler, save, writePage} from './support/product.js';
import {shopProfile} from './support/shop.js';
import {MS, SyntheticProfile} from './support/synthetic.js';

const VIEWS = [
  'Overview',
  'Flame graph',
  'Functions',
  'Locks',
  'Sections',
  'Calls',
  'Threads',
  'Processes',
];

/** @param {string} kind */
const hostile = (kind) => `</script><img src=x onerror=alert(1)>"'&amp;<!-- data -->${kind}`;

function hostileProfile() {
  const profile = new SyntheticProfile({
    program: hostile('program'),
    command: [hostile('command')],
    notes: [{code: 'test', text: hostile('note')}],
  });
  profile.beginPhase(hostile('phase'));
  const thread = profile.addThread(hostile('thread'));
  const stack = ['main', hostile('function')];
  const lock = {name: hostile('lock'), holder: thread, heldIn: stack};
  profile.add(thread, stack, 100 * MS, {sections: [hostile('section')]});
  profile.add(thread, stack, 100 * MS, {wait: 'mutex', lock});
  profile.add(thread, ['main', '\u0001\uffff'], 50 * MS, {wait: hostile('reason')});
  profile.addSectionPasses(hostile('section'), thread, [100 * MS]);
  profile.addCalls(stack, thread, [MS]);
  profile.deadlocks.push({
    time_ns: MS,
    members: [{thread, stack: profile.stackOf(stack), lock: 0}],
  });
  return save(profile);
}

/**
 * The text of the page, in each view.
 * @param {import('./support/page.js').Viewer} viewer
 */
async function tour(viewer) {
  /** @type {Record<string, string>} */
  const textOfView = {};
  for (const view of VIEWS) {
    await viewer.switchTo(view);
    textOfView[view] = await viewer.textOf(viewer.page.locator('#app'));
    assert.doesNotMatch(textOfView[view], /NaN|undefined|Infinity|null/);
    assert.equal(await viewer.page.locator('img').count(), 0);
  }
  return textOfView;
}

pageSuite('robustness', {
  async 'names stay text'(viewer) {
    await viewer.open(writePage(hostileProfile()));
    await viewer.page.mouse.move(...(await viewer.timelinePoint(0.2, 84)));
    const tooltip = await viewer.textOf(viewer.tooltip);
    for (const kind of ['thread', 'section']) assert.ok(tooltip.includes(hostile(kind)), tooltip);

    const text = Object.values(await tour(viewer)).join();
    assert.ok(text.includes(hostile('command').replace("'", "'\\''")), 'the command, quoted');
    for (const kind of 'program note thread function lock section reason'.split(' ')) {
      assert.ok(text.includes(hostile(kind)), kind);
    }
    await viewer.switchTo('Functions');
    await viewer.press('Focus');
    assert.equal((await viewer.fragment()).get('focus'), `=${hostile('function')}`);
    assert.deepEqual(await viewer.valuesOf('Functions', 'name'), [hostile('function'), 'main']);
  },

  async 'the SVG export is well-formed, in proportion, and keeps names as text'(viewer) {
    const path = newPath('svg');
    sampler('export', '--format', 'svg', '--clock', 'wall', hostileProfile(), '-o', path);
    await viewer.page.goto(`file://${path}`);
    assert.equal(await viewer.page.locator('parsererror, img, script').count(), 0);
    const frames = await viewer.page
      .locator('g')
      .evaluateAll((groups) =>
        groups.map((g) => [g.firstChild?.textContent, g.children[1].getAttribute('width')]),
      );
    assert.deepEqual(frames, [
      ['main: 250ms, 100.0%', '980.0'],
      [`${hostile('function')}: 200ms, 80.0%`, '784.0'],
      ['\\x01\\xef\\xbf\\xbf: 50.0ms, 20.0%', '196.0'],
    ]);
  },

  async 'an empty profile says so'(viewer) {
    await viewer.open(writePage(save(new SyntheticProfile())));
    const text = await tour(viewer);
    for (const view of VIEWS.slice(0, 3)) assert.match(text[view], /has no samples/);
    assert.match(text.Sections, /No marked sections/);
    assert.match(text.Calls, /No calls were caught/);
  },

  async 'a CPU-only profile that was cut short says both'(viewer) {
    const profile = new SyntheticProfile({wait_hz: 0, ended_by: 'checkpoint'});
    profile.add(profile.addThread('app'), ['main'], 40 * MS);
    await viewer.open(writePage(save(profile)));
    const text = await tour(viewer);
    assert.match(text.Overview, /Incomplete.*off \(CPU only\)/);
    assert.match(text.Locks, /Waits were not recorded/);
  },

  async 'a profile that only waits offers wall time'(viewer) {
    const profile = new SyntheticProfile();
    profile.add(profile.addThread('app'), ['main', 'nap'], 900 * MS, {wait: 'sleep'});
    await viewer.open(writePage(save(profile)), 'view=flame');
    await viewer.page.getByRole('link', {name: 'Show wall time'}).click();
    assert.match(await viewer.hoverFrame(2, 0.5), /^nap .* 900 ms/);
  },

  async 'a very deep stack can be followed to its end'(viewer) {
    const profile = new SyntheticProfile();
    profile.add(profile.addThread('app'), [...Array(5000).fill('recurse'), 'bottom'], 90 * MS);
    await viewer.open(writePage(save(profile)), 'view=flame');
    await viewer.flame.evaluate((graph) => graph.scrollTo(0, graph.scrollHeight));
    assert.match(await viewer.hoverFrame(5001, 0.5), /^bottom/);
    await tour(viewer);
  },

  async 'a garbled fragment is ignored'(viewer) {
    const fragment =
      'view=%&thread=99&phase=-1&section=.5&from=9&to=x&zoom=7.a&item=1e9&rows=-1&left=1e7&right=10000000.000000002';
    await viewer.open(writePage(save(shopProfile())), fragment);
    assert.match((await tour(viewer)).Functions, /Price 1.24 s/);
  },

  async 'a damaged file says so'(viewer) {
    const path = writePage(save(shopProfile()));
    writeFileSync(path, readFileSync(path, 'utf8').replace(/(id="profile">.{99}).{400}/, '$1'));
    await viewer.open(path);
    assert.match(await viewer.textOf(viewer.page.locator('#app')), /can't be shown/);
    assert.ok(viewer.incidents.splice(0).some((incident) => incident.startsWith('exception')));
  },
});
