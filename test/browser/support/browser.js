// Starts the system's browser: Chromium, or Firefox if TEST_BROWSER says so. Each is found on PATH,
// or named by CHROMIUM or FIREFOX.

import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';

import playwright from 'playwright-core';

export const VIEWPORT = {width: 1280, height: 800};
export const IS_FIREFOX = process.env.TEST_BROWSER === 'firefox';

const SKIPPED_STATUS = 77;

/** @param {...string} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

const executablePath = IS_FIREFOX
  ? (process.env.FIREFOX ?? onPath('firefox-esr', 'firefox'))
  : (process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser'));
if (!executablePath) {
  console.log(`SKIPPED: the page: no ${IS_FIREFOX ? 'Firefox' : 'Chromium'} on PATH`);
  process.exit(SKIPPED_STATUS);
}

/** Playwright itself turns off background networking, updates and sync. */
export function launchBrowser() {
  if (!IS_FIREFOX) {
    return playwright.chromium.launch({executablePath, args: ['--disable-gpu', '--disable-quic']});
  }
  // Its `firefox` needs a patched build. This one speaks WebDriver BiDi to the distribution's.
  /** @type {import('playwright-core').BrowserType} */
  const stockFirefox = Reflect.get(playwright, '_bidiFirefox');
  return stockFirefox.launch({executablePath, firefoxUserPrefs: {'network.dns.disabled': true}});
}
