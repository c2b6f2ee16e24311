// The page of a real run, from `sampler run --html` to its source lines.

import assert from 'node:assert/strict';
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';

import {assertFunctionsAsReported} from './support/figures.js';
import {pageSuite} from './support/page.js';
import {BUILD_DIR, folder, newPath, sampler, samplerJson, writePage} from './support/product.js';

sampler('run', '--html', '--', join(BUILD_DIR, 'test/programs/stockroom'));
const [page, profile] = readdirSync(folder)
  .sort()
  .map((name) => join(folder, name));

/**
 * All the data that a page embeds, as text.
 * @param {string} path
 */
function embeddedText(path) {
  const blocks = [...readFileSync(path, 'utf8').matchAll(/application\/gzip" id="\w+">([^<]*)/g)];
  return blocks.map(([, base64]) => gunzipSync(Buffer.from(base64, 'base64'))).join();
}

/** @param {import('./support/page.js').Viewer} viewer */
async function costliestLine(viewer) {
  const lines = await viewer.rowsOf('Source of');
  return lines.sort((a, b) => Number(b.total.value) - Number(a.total.value))[0];
}

pageSuite('a recorded run', {
  async 'has a page beside its profile, with the figures of the report'(viewer) {
    assert.equal(page, profile.replace(/json$/, 'html'));
    await viewer.open(page);
    assert.match(
      await viewer.textOf(viewer.main),
      /stock_mutex, above all in sell.* held in restock/,
    );
    await assertFunctionsAsReported(viewer, profile);
    await viewer.dragRange(0.3, 0.8);
    await viewer.measure('Wall time');
    await assertFunctionsAsReported(
      viewer,
      profile,
      '--clock',
      'wall',
      ...(await viewer.rangeFlags()),
    );
  },

  async 'shows user time as the command line does'(viewer) {
    await viewer.open(page);
    await viewer.dragRange(0.3, 0.8);
    await viewer.measure('User time');
    const range = await viewer.rangeFlags();
    await assertFunctionsAsReported(viewer, profile, '--clock', 'user', ...range);
  },

  async 'cuts no figure short'(viewer) {
    for (const view of ['overview', 'functions', 'locks']) {
      await viewer.open(page, `view=${view}`);
      const cutShort = await viewer.page
        .locator('td.duration, td.percent, td.count')
        .evaluateAll((cells) =>
          cells
            .filter((cell) => cell.scrollWidth > cell.clientWidth)
            .map((cell) => cell.textContent),
        );
      assert.deepEqual(cutShort, []);
    }
  },

  async 'treats inlined functions as the command line does'(viewer) {
    await viewer.open(page);
    await viewer.press('Inlined frames');
    await assertFunctionsAsReported(viewer, profile, '--inline');
    for (const filter of ['focus', 'exclude']) {
      await viewer.open(page, `clock=wall&${filter}==count_items`);
      await assertFunctionsAsReported(
        viewer,
        profile,
        '--clock',
        'wall',
        `--${filter}`,
        'count_items',
      );
    }
  },

  async 'shows the costly line of a function'(viewer) {
    await viewer.open(page, 'view=functions&search=restock');
    assert.match((await costliestLine(viewer)).text.value, /The costly call/);
    await viewer.open(writePage(profile, '--inline'), 'view=functions');
    const line = await costliestLine(viewer);
    assert.match(line.text.value, /The hot line/);
    const annotated = samplerJson('annotate', 'count_items', profile).rows;
    const selfS = annotated.find((row) => row.line === Number(line.line.value))?.self_s;
    assert.equal(Number(line.self.value), Math.round(selfS * 1e9));
  },

  async 'holds no source with --no-source, even if the profile does'(viewer) {
    const symbolized = newPath('json');
    sampler('symbolize', profile, '-o', symbolized);
    assert.match(embeddedText(writePage(symbolized)), /The hot line/);
    const bare = writePage(symbolized, '--no-source');
    assert.doesNotMatch(embeddedText(bare), /The hot line/);
    await viewer.open(bare, 'view=functions');
    assert.match(await viewer.textOf(viewer.main), /written with --no-source/);
  },
});
