// How fast the page of a large profile opens and responds, in headless Chromium without a GPU.
//
//   node test/bench/page/page_bench.mjs
//
// Opening is timed from the start of navigation, and a response from the mouse's event, both to
// the end of the frame that shows the result. The yardstick is the browser's own JSON.parse of
// the same profile, in the same run.

import {readFileSync, statSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

import {launchBrowser, VIEWPORT} from '../../browser/support/browser.js';
import {save, writePage} from '../../browser/support/product.js';
import {largeProfile} from './large_profile.mjs';

/** @import {Page} from '../../browser/node_modules/playwright-core' */

const OPENINGS = 3;
const RESPONSES = 9;

/**
 * In the page: makes window.painted a promise of how long the last action took to show.
 */
function installStopwatch() {
  const painted = (/** @type {number} */ startMs) =>
    new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startMs))),
    );
  const opened = new Promise((resolve) => {
    const options = {subtree: true, attributeFilter: ['aria-busy']};
    new MutationObserver(resolve).observe(document, options);
  });
  Object.assign(window, {painted: opened.then(() => painted(0))});
  const onRelease = (/** @type {Event} */ event) =>
    Object.assign(window, {painted: painted(event.timeStamp)});
  addEventListener('pointerup', onRelease, {capture: true});
}

/**
 * @param {Page} page
 * @param {number} times
 * @param {(turn: number) => Promise<unknown>} act
 */
async function measure(page, times, act) {
  /** @type {number[]} */
  const lengthsMs = [];
  for (let turn = 0; turn < times; turn++) {
    await act(turn);
    lengthsMs.push(await page.evaluate('window.painted'));
  }
  return lengthsMs.sort((a, b) => a - b);
}

/**
 * @param {Page} page
 * @param {number} turn
 */
async function dragRange(page, turn) {
  await page.mouse.move(250 + 10 * turn, 150);
  await page.mouse.down();
  await page.mouse.move(1200 - 10 * turn, 150);
  await page.mouse.up();
}

/**
 * Zooms the flame graph in on even turns, and out on odd ones.
 * @param {Page} page
 * @param {number} turn
 */
function zoomFlame(page, turn) {
  if (turn % 2 === 1) return page.getByRole('button', {name: 'Zoom out'}).click();
  return page.getByLabel('Flame graph').click({position: {x: 10 + turn, y: 30}});
}

/**
 * @param {Page} page
 * @param {number} turn
 */
function zoomTimeline(page, turn) {
  return page.getByRole('button', {name: turn % 2 === 0 ? 'Zoom to range' : 'Whole run'}).click();
}

/** @type {[name: string, fragment: string, act: typeof dragRange][]} */
const RESPONSE_CASES = [
  ['select a range: overview', '', dragRange],
  ['select a range: flame graph', 'view=flame&clock=wall', dragRange],
  ['select a range: inverted', 'view=flame&clock=wall&direction=up', dragRange],
  ['select a range: functions', 'view=functions', dragRange],
  ['select a range: locks', 'view=locks', dragRange],
  ['zoom the flame graph', 'view=flame&clock=wall', zoomFlame],
  ['zoom the timeline: threads', 'view=flame&from=1&to=19', zoomTimeline],
  ['zoom the timeline: cores', 'view=flame&from=1&to=19&lanes=cores', zoomTimeline],
];

const profilePath = save(largeProfile());
const pagePath = writePage(profilePath);
const megabytes = (/** @type {string} */ path) => (statSync(path).size / 1e6).toFixed(1);
console.log(`profile ${megabytes(profilePath)} MB, page ${megabytes(pagePath)} MB`);

const browser = await launchBrowser();
try {
  const page = await browser.newPage({viewport: VIEWPORT});
  const parseMs = await page.evaluate(
    (/** @type {string} */ json) => {
      const startMs = performance.now();
      JSON.parse(json);
      return performance.now() - startMs;
    },
    readFileSync(profilePath, 'utf8'),
  );
  console.log(`JSON.parse of the profile: ${parseMs.toFixed(0)} ms`);

  const report = (/** @type {string} */ name, /** @type {number[]} */ lengthsMs) => {
    const medianMs = lengthsMs[Math.floor(lengthsMs.length / 2)];
    const [median, worst] = [medianMs, Math.max(...lengthsMs)].map((ms) =>
      ms.toFixed(0).padStart(5),
    );
    const ratio = (medianMs / parseMs).toFixed(2);
    console.log(`${name.padEnd(30)} median ${median} ms, worst ${worst} ms, ${ratio} x the parse`);
  };
  await page.addInitScript(installStopwatch);
  const url = pathToFileURL(pagePath).href;
  const open = () => page.goto('about:blank').then(() => page.goto(url));
  report('open', await measure(page, OPENINGS, open));
  for (const [name, fragment, act] of RESPONSE_CASES) {
    await page.goto(`${url}#${fragment}`);
    report(name, await measure(page, RESPONSES, (turn) => act(page, turn)));
  }
} finally {
  await browser.close();
}
