// The page shows a measure that it doesn't know: one in bytes that is a level, added to its data.

import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {gunzipSync, gzipSync} from 'node:zlib';

import {pageSuite} from './support/page.js';
import {save, writePage} from './support/product.js';
import {shopProfile} from './support/shop.js';

const MIB = 1024 * 1024;
const [MAIN, MAIN_LOAD] = [0, 1]; // The profile's first two stacks.
const HELD = {
  name: 'held',
  title: 'held memory',
  unit: 'bytes',
  is_level: true,
  is_peak: false,
  note: '',
  side: -1,
  states: [],
  rows: [
    [MAIN, 0, 0, 0, -1, -1, -1, 0, 0, MIB],
    [MAIN_LOAD, 1, 0, 0, -1, -1, -1, 0, 0, 3 * MIB],
  ],
};

/** @param {string} packed */
function withHeld(packed) {
  const details = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
  details.measures.push(HELD);
  return gzipSync(JSON.stringify(details)).toString('base64');
}

const page = writePage(save(shopProfile()));
writeFileSync(page, readFileSync(page, 'utf8').replace(/(?<=id="details">)[^<]+/, withHeld));

/** @param {import('./support/page.js').Viewer} viewer */
async function functionsShown(viewer) {
  const rows = await viewer.rowsOf('Functions');
  return rows.map((row) => [row.name, row.self, row.total].map((cell) => cell.text).join(', '));
}

pageSuite('another measure', {
  async 'gets a switch and its own unit, and follows the filters'(viewer) {
    await viewer.open(page, 'view=functions');
    await viewer.measure('Held memory');
    assert.deepEqual(await functionsShown(viewer), [
      'load, 3.0 MiB, 3.0 MiB',
      'main, 1.0 MiB, 4.0 MiB',
    ]);
    await viewer.open(page, 'view=functions&clock=held&thread=shop');
    assert.deepEqual(await functionsShown(viewer), ['main, 1.0 MiB, 1.0 MiB']);
  },

  async 'is not summed over a range if it is a level'(viewer) {
    await viewer.open(page, 'view=functions&clock=held&from=0&to=1');
    assert.match(await viewer.textOf(viewer.main), /can't work out held memory/);
  },
});
