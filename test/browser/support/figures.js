// Compares the page's figures with the command line's.

import assert from 'node:assert/strict';

import {inShell, samplerJson} from './product.js';

/**
 * @param {string} ns
 * @param {number} seconds
 * @param {string} what
 */
export function assertSameTime(ns, seconds, what) {
  assert.equal(Number(ns), Math.round(seconds * 1e9), what);
}

/**
 * The table of functions must be that of `sampler report`, to the nanosecond.
 * @param {import('./page.js').Viewer} viewer
 * @param {...string} args Files and filters.
 */
export async function assertFunctionsAsReported(viewer, ...args) {
  // The report also lists functions whose calls were counted and that no sample saw.
  const reported = samplerJson('report', ...args).rows.filter((row) => row.total_s > 0);
  await viewer.switchTo('Functions');
  const more = viewer.page.getByRole('button', {name: 'Show more'});
  while (await more.count()) await more.click();
  const shown = await viewer.rowsOf('Functions');

  const repeated = JSON.parse(inShell(`${await viewer.command()} --format json`)).rows;
  assert.deepEqual(
    repeated.filter((/** @type {any} */ row) => row.total_s > 0),
    reported,
  );

  assert.ok(reported.length > 0);
  const figures = (/** @type {(string | number)[][]} */ rows) => rows.map(String).sort();
  assert.deepEqual(
    figures(
      shown.map((r) => [
        r.name.value,
        r.self.value,
        r.total.value,
        r.self_pct.text,
        r.total_pct.text,
      ]),
    ),
    figures(
      reported.map((r) => [
        r.name,
        ...[r.self_s, r.total_s].map((seconds) => Math.round(seconds * 1e9)),
        ...[r.self_pct, r.total_pct].map((percent) => `${percent.toFixed(1)}%`),
      ]),
    ),
  );
}
