// Drives a page as a user would, and reads what it shows.

import assert from 'node:assert/strict';
import {after, before, describe, it} from 'node:test';
import {pathToFileURL} from 'node:url';

import {IS_FIREFOX, launchBrowser, VIEWPORT} from './browser.js';

/** @import {Browser, Page} from 'playwright-core' */

/** The page's own measures, since a canvas can't be asked where things are. */
const PLOT_LEFT_PX = 232;
const PLOT_MARGIN_PX = 12;
const FLAME_ROW_PX = 20;
const LONGEST_ACTION_MS = 15_000;

export class Viewer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.timeline = page.getByLabel('Timeline', {exact: true});
    this.flame = page.getByLabel('Flame graph');
    this.tooltip = page.getByRole('tooltip');
    this.main = page.locator('main');
    /** @type {string[]} Console messages, exceptions, dialogs and requests. */
    this.incidents = [];
    page.on('console', (message) => this.incidents.push(`console: ${message.text()}`));
    page.on('pageerror', (error) => this.incidents.push(`exception: ${error.stack}`));
    page.on(
      'dialog',
      (dialog) => this.incidents.push(`dialog: ${dialog.message()}`) && dialog.dismiss(),
    );
    page.on('request', (request) => {
      if (!request.isNavigationRequest()) this.incidents.push(`request: ${request.url()}`);
    });
  }

  /**
   * @param {string} path
   * @param {string} [fragment]
   */
  async open(path, fragment = '') {
    await this.page.goto('about:blank');
    await this.page.goto(`${pathToFileURL(path)}#${fragment}`);
    await this.page.locator('[aria-busy=false]').waitFor();
  }

  /** The page's state. */
  async fragment() {
    return new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1)));
  }

  /** The selected range, as flags of the command line. */
  async rangeFlags() {
    const state = await this.fragment();
    return ['--from', `${state.get('from')}s`, '--to', `${state.get('to')}s`];
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole('button', {name, exact: true}).click();
  }

  /** @param {string} name */
  switchTo(name) {
    return this.page.getByRole('navigation').getByText(name).click();
  }

  /** @param {string} label */
  async measure(label) {
    await this.page.getByLabel('Measure').selectOption({label});
  }

  /** The command line that the page shows. */
  async command() {
    return (await this.page.getByLabel('Command line').textContent()) ?? '';
  }

  /** @param {...string} keys */
  async type(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * A point of the timeline, in the window's coordinates.
   * @param {number} share Of the plot's width.
   * @param {number} y From the timeline's top.
   */
  async timelinePoint(share, y) {
    const box = await this.timeline.locator('canvas').boundingBox();
    assert.ok(box);
    const x = PLOT_LEFT_PX + share * (box.width - PLOT_LEFT_PX - PLOT_MARGIN_PX);
    return /** @type {const} */ ([box.x + x, box.y + y]);
  }

  /**
   * @param {number} from A share of the plot's width.
   * @param {number} to
   */
  async dragRange(from, to) {
    const {mouse} = this.page;
    await mouse.move(...(await this.timelinePoint(from, 10)));
    await mouse.down();
    await mouse.move(...(await this.timelinePoint(to, 10)), {steps: 2});
    await mouse.up();
  }

  /**
   * A point of the flame graph, in the window's coordinates.
   * @param {number} row 0 is the root's.
   * @param {number} share Of the graph's width.
   */
  async framePoint(row, share) {
    const box = await this.flame.locator('.sheet').boundingBox();
    assert.ok(box);
    return /** @type {const} */ ([box.x + share * box.width, box.y + (row + 0.5) * FLAME_ROW_PX]);
  }

  /**
   * Moves the mouse onto a frame, and returns its tooltip.
   * @param {number} row
   * @param {number} share
   */
  async hoverFrame(row, share) {
    await this.page.mouse.move(...(await this.framePoint(row, share)));
    return this.textOf(this.tooltip);
  }

  /**
   * @param {number} row
   * @param {number} share
   */
  async clickFrame(row, share) {
    await this.page.mouse.click(...(await this.framePoint(row, share)));
  }

  /**
   * The colour that a canvas has under a point of the window, as "#rrggbb".
   * @param {readonly [number, number]} point
   */
  colourAt(point) {
    return this.page.evaluate(([x, y]) => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.elementFromPoint(x, y));
      const {left, top} = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext('2d');
      copy?.drawImage(canvas, Math.round(left - x), Math.round(top - y));
      const channels = [...(copy?.getImageData(0, 0, 1, 1).data ?? [])].slice(0, 3);
      return `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
    }, point);
  }

  /** @param {string} property */
  themeColour(property) {
    return this.page.evaluate((p) => getComputedStyle(document.body).getPropertyValue(p), property);
  }

  /**
   * The visible text, on one line.
   * @param {import('playwright-core').Locator} locator
   */
  async textOf(locator) {
    return (await locator.innerText()).replace(/\s+/g, ' ');
  }

  /**
   * A table's rows: for each column, the exact value and the text shown.
   * @param {string} label
   * @returns {Promise<Record<string, {value: string, text: string}>[]>}
   */
  rowsOf(label) {
    const lines = this.page.getByRole('table', {name: label}).first().locator('tbody tr');
    return lines.evaluateAll((rows) =>
      rows.map((row) => {
        const cells = [...row.querySelectorAll('td')].map(({dataset, textContent}) => [
          dataset.column,
          {value: dataset.value, text: textContent.replaceAll('\u00a0', ' ')},
        ]);
        return Object.fromEntries(cells);
      }),
    );
  }

  /**
   * The exact values of some columns of a table.
   * @param {string} label
   * @param {...string} columns
   */
  async valuesOf(label, ...columns) {
    return (await this.rowsOf(label)).map((row) => columns.map((key) => row[key].value).join(' '));
  }
}

/**
 * A suite whose tests share one browser. Each test also fails on any incident.
 * @param {string} name
 * @param {Record<string, (viewer: Viewer) => Promise<void>>} tests
 */
export function pageSuite(name, tests) {
  describe(name, () => {
    /** @type {Browser} */
    let browser;
    /** @type {Viewer} */
    let viewer;
    before(async () => {
      browser = await launchBrowser();
      viewer = new Viewer(await browser.newPage({viewport: VIEWPORT, offline: !IS_FIREFOX}));
      viewer.page.setDefaultTimeout(LONGEST_ACTION_MS);
    });
    after(() => browser?.close());
    for (const [title, test] of Object.entries(tests)) {
      it(title, async () => {
        try {
          await test(viewer);
        } finally {
          assert.deepEqual(viewer.incidents.splice(0), []);
        }
      });
    }
  });
}
