// Turns a lane's samples into pixels. A column of pixels stands for a stretch of time, and is
// shared among the colours as that time was, so a short event is neither lost nor exaggerated.

import {clamp} from 'page/data/collections.js';
import {channelsOf} from 'page/ui/surface.js';

/** @import {Column, Range} from 'page/data/format.js' */
/** @import {Profile} from 'page/data/profile.js' */

/** Narrower columns would show more of the samples' jitter than of the program. */
const COLUMN_PX = 3;
const STRIPE_PX = 4;
const OPAQUE = 255;
/** The strength of the colours of samples that the filters leave out. */
const FAINT = 0.16;
/** A column belongs to one colour if that has this share of it. */
const SOLID_SHARE = 0.9;

/**
 * Some rows of a table of times, to be painted.
 * @typedef {object} Strokes
 * @property {{startNs: Float64Array, endNs: Float64Array, durationNs: Float64Array, isPlaced?: Column}} table
 * @property {Int32Array} rows
 * @property {(row: number) => number} inkOf
 * @property {Uint8Array | null} matches Marks the rows that are not faint.
 * @property {boolean} isGapless
 */

/** @typedef {{window: Range, colours: string[], background: string}} View */
/** @typedef {{ink: number, from: number, to: number}} Stretch Pixels of one colour. */

/**
 * For each column, the share of its time in each ink: first of rows that match, then of others.
 * @param {Strokes} strokes
 * @param {View} view
 * @param {number} columns The last may be partial.
 */
function coverage({table, rows, inkOf, matches}, {window: {fromNs, toNs}, colours}, columns) {
  const {startNs, endNs, durationNs, isPlaced} = table;
  const inks = colours.length;
  const shares = new Float32Array(Math.ceil(columns) * 2 * inks);
  const columnsPerNs = columns / (toNs - fromNs);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const from = Math.max((startNs[row] - fromNs) * columnsPerNs, 0);
    const to = Math.min((endNs[row] - fromNs) * columnsPerNs, columns);
    if (from >= to || (isPlaced && !isPlaced[row])) continue;
    const slot = inkOf(row) + (matches && matches[row] ? 0 : inks);
    const density = durationNs[row] / (endNs[row] - startNs[row]);
    for (let column = Math.floor(from); column < to; column++) {
      shares[column * 2 * inks + slot] +=
        density * (Math.min(to, column + 1) - Math.max(from, column));
    }
  }
  return shares;
}

/**
 * The pixel of a colour over a background, both such as "#1565c0".
 * @param {string} colour
 * @param {string} background
 * @param {number} strength From 0 to 1.
 */
function blend(colour, background, strength) {
  const behind = channelsOf(background);
  const channels = channelsOf(colour).map((value, i) => behind[i] + strength * (value - behind[i]));
  return new Uint32Array(new Uint8Array([...channels, OPAQUE]).buffer)[0];
}

/**
 * The first pixel from a time on.
 * @param {number} ns
 * @param {Range} window
 * @param {number} width
 */
function pixelAt(ns, {fromNs, toNs}, width) {
  return clamp(Math.round(((ns - fromNs) * width) / (toNs - fromNs)), 0, width);
}

/**
 * Fills a stretch of time from top to bottom, however short it is.
 * @param {ImageData} image
 * @param {Range} range
 * @param {{window: Range, colour: string}} view
 */
export function fillRange({data, width, height}, {fromNs, toNs}, {window, colour}) {
  if (toNs < window.fromNs || fromNs > window.toNs) return;
  const from = Math.min(pixelAt(fromNs, window, width), width - 1);
  const to = Math.max(pixelAt(toNs, window, width), from + 1);
  const pixels = new Uint32Array(data.buffer);
  const ink = blend(colour, colour, 1);
  for (let y = 0; y < height; y++) pixels.fill(ink, y * width + from, y * width + to);
}

/**
 * @param {ImageData} image In the screen's pixels.
 * @param {Strokes} strokes
 * @param {View} view
 */
export function paintStrokes({data, width, height}, strokes, view) {
  const {colours, background} = view;
  const columnPx = Math.round(COLUMN_PX * devicePixelRatio);
  const columns = width / columnPx;
  const shares = coverage(strokes, view, columns);
  const palette = [1, FAINT].flatMap((strength) =>
    colours.map((hex) => blend(hex, background, strength)),
  );
  const pixels = new Uint32Array(data.buffer);
  /** @type {Stretch[]} */
  const stretches = [];

  for (let column = 0; column < columns; column++) {
    const from = column * columnPx;
    const to = Math.min(from + columnPx, width);
    const parts = shares.subarray(column * palette.length, (column + 1) * palette.length);
    const sum = parts.reduce((a, b) => a + b, 0);
    // The sum passes 1 where a lane holds several threads.
    const rowsPerShare = height / (strokes.isGapless ? sum : Math.max(sum, (to - from) / columnPx));
    let level = 0;
    let filled = 0;
    parts.forEach((share, slot) => {
      if (share === 0) return;
      level += share * rowsPerShare;
      for (; filled < clamp(Math.round(level), 1, height); filled++) {
        const line = (height - 1 - filled) * width;
        pixels.fill(palette[slot], line + from, line + to);
      }
      if (slot >= colours.length || share * rowsPerShare < SOLID_SHARE * height) return;
      const last = stretches.at(-1);
      if (last?.ink === slot && last.to === from) last.to = to;
      else stretches.push({ink: slot, from, to});
    });
  }
  return stretches;
}

/**
 * Underlines the times of some samples in a lane's picture.
 * @param {ImageData} image
 * @param {Profile} profile
 * @param {Int32Array} rows
 * @param {{window: Range, colour: string}} view
 */
export function underline({data, width, height}, {samples}, rows, {window, colour}) {
  const changes = new Int32Array(width + 1);
  for (let i = 0; i < rows.length; i++) {
    changes[pixelAt(samples.startNs[rows[i]], window, width)]++;
    changes[pixelAt(samples.endNs[rows[i]], window, width)]--;
  }
  const pixels = new Uint32Array(data.buffer);
  const ink = blend(colour, colour, 1);
  const top = height - Math.round(STRIPE_PX * devicePixelRatio);
  for (let x = 0, waiters = 0; x < width; x++) {
    waiters += changes[x];
    for (let y = top; y < height && waiters > 0; y++) pixels[y * width + x] = ink;
  }
}
