// Starts the system's Chromium, found on PATH or named by CHROMIUM.

import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';

import {chromium} from 'playwright-core';

export const VIEWPORT = {width: 1280, height: 800};

export function launchChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('No chromium on PATH. Install it, or set CHROMIUM.');
  // Playwright itself turns off background networking, updates and sync.
  return chromium.launch({executablePath, args: ['--disable-gpu', '--disable-quic']});
}
