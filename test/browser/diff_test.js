// The page of a diff shows the command line's intervals, and where in the stacks the time went.

import assert from 'node:assert/strict';
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';

import {pageSuite} from './support/page.js';
import {newPath, sampler, samplerJson, save} from './support/product.js';
import {MS, seededRandom, SyntheticProfile} from './support/synthetic.js';

const RUNS = 6;
const HOSTILE = '</script><img src=x onerror=alert(1)>';
const random = seededRandom(3);

/** @param {Record<string, number>} msOfFunction */
function saveRuns(msOfFunction) {
  const folder = newPath('runs');
  mkdirSync(folder);
  for (let run = 0; run < RUNS; run++) {
    const profile = new SyntheticProfile({pid: run + 1, run: `${folder} ${run}`});
    const thread = profile.addThread('app');
    for (const [name, ms] of Object.entries(msOfFunction)) {
      profile.add(thread, ['main', name], ms * MS * (0.995 + random() / 100));
    }
    save(profile, join(folder, `sampler.app.${run + 1}.json`));
  }
  return folder;
}

const steady = {render: 12000, parse: 9000, 'sort.isra.0': 6000};
const sides = [
  saveRuns({...steady, solve: 10000, cache: 3000}),
  saveRuns({...steady, solve: 15000, [HOSTILE]: 1000}),
];
const page = newPath('html');
const writeGated = () =>
  sampler('diff', ...sides, '--format', 'html', '--fail-above', '5', '-o', page);
assert.throws(writeGated, {status: 1});

pageSuite('diff', {
  async 'the rows are those of the command line'(viewer) {
    await viewer.open(page);
    const {rows} = samplerJson('diff', ...sides);
    assert.deepEqual(
      await viewer.valuesOf('Intervals', 'name', 'change', 'interval', 'verdict'),
      rows.map((row) => `${row.name} ${row.change_pct ?? Infinity} ${row.low_pct} ${row.verdict}`),
    );
    assert.deepEqual([rows[0].name, rows[0].verdict], ['solve', 'slower']);
    assert.match(await viewer.textOf(viewer.page.locator('.gate')), /^Failed.* solve/);
    assert.equal(await viewer.page.locator('img').count(), 0);
    await viewer.type('/', 'c', 'a');
    assert.deepEqual(await viewer.valuesOf('Intervals', 'name', 'verdict'), ['cache faster']);
  },

  async 'the flame graph agrees with the header when everything slowed down'(viewer) {
    const slowed = Object.entries(steady).map(([name, ms]) => [name, 1.2 * ms]);
    const runs = [saveRuns(steady), saveRuns(Object.fromEntries(slowed))];
    const slowedPage = newPath('html');
    sampler('diff', ...runs, '--format', 'html', '-o', slowedPage);
    await viewer.open(slowedPage, 'view=flame');
    for (const row of [0, 2]) {
      assert.match(await viewer.hoverFrame(row, 0.1), /As measured \+(19|20)\.\d%/);
    }
  },

  async 'the flame graph colours what changed, and shows what is gone'(viewer) {
    await viewer.open(page);
    await viewer.switchTo('Flame graph');
    const colourOfFrame = async (/** @type {number} */ share) =>
      viewer.colourAt(await viewer.framePoint(2, share));
    assert.match(await viewer.hoverFrame(2, 0.3), /^solve This frame 10.0 s → 15.0 s .*slower/);
    assert.equal(await colourOfFrame(0.3), await viewer.themeColour('--slower-3'));
    assert.equal(await colourOfFrame(0.6), await viewer.themeColour('--frame-none'));
    assert.ok((await viewer.hoverFrame(2, 0.99)).startsWith(HOSTILE));

    await viewer.press('Old widths');
    assert.match(await viewer.hoverFrame(2, 0.995), /^cache This frame 3.0\d s → 0 .*gone/);
    assert.equal(await colourOfFrame(0.995), await viewer.themeColour('--faster-2'));
  },
});
