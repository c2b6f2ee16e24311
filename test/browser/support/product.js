// Runs the built `sampler` command on files in a temporary folder.

import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

export const BUILD_DIR =
  process.env.TEST_BUILD_DIR ?? fileURLToPath(new URL('../../../build', import.meta.url));

export const folder = mkdtempSync(join(tmpdir(), 'sampler-page-'));
process.on('exit', () => rmSync(folder, {recursive: true}));
let filesMade = 0;

/** @param {string} extension */
export function newPath(extension) {
  return join(folder, `${++filesMade}.${extension}`);
}

/**
 * Returns the standard output, and throws if the command fails.
 * @param {...string} args
 */
export function sampler(...args) {
  const options = {cwd: folder, stdio: /** @type {const} */ ('pipe'), maxBuffer: Infinity};
  return execFileSync(join(BUILD_DIR, 'sampler'), args, options).toString();
}

/**
 * @param {...string} args
 * @returns {{summary: Record<string, any>, rows: Record<string, any>[]}}
 */
export function samplerJson(...args) {
  return JSON.parse(sampler(...args, '--format', 'json'));
}

/**
 * Runs a command line that a page shows, as a user would paste it.
 * @param {string} line
 */
export function inShell(line) {
  const env = {...process.env, PATH: BUILD_DIR};
  return execFileSync('/bin/sh', ['-c', line], {cwd: folder, env, stdio: 'pipe'}).toString();
}

/** @param {object} profile */
export function save(profile, path = newPath('json')) {
  writeFileSync(path, JSON.stringify(profile));
  return path;
}

/**
 * Runs `sampler html` and returns the page's path.
 * @param {...string} args
 */
export function writePage(...args) {
  const path = newPath('html');
  sampler('html', ...args, '-o', path);
  return path;
}
