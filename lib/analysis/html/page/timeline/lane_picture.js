// Turns a lane's samples into pixels. A column of pixels stands for a stretch of time, and is
// shared among the colours as that time was, so a short event is neither lost nor exaggerated.

import {clamp, getOrCreate} from 'page/data/collections.js';
import {channelsOf} from 'page/ui/surface.js';

/** @import {Profile} from 'page/data/profile.js' */
/** @import {Range} from 'page/data/selection.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */

/** Narrower columns would show more of the samples' jitter than of the program. */
const COLUMN_PX = 3;
const STRIPE_PX = 4;
const OPAQUE = 255;
/** The strength of the colours of samples that the filters leave out. */
const FAINT = 0.16;
/** A column belongs to one colour if that has this share of it. */
const SOLID_SHARE = 0.9;

/**
 * @typedef {object} LanePicture
 * @property {ImageData} image
 * @property {{ink: number, from: number, to: number}[]} stretches Pixels of one colour.
 */

/**
 * A lane's samples side by side, since a core's lie all over the profile and are slow to gather.
 * @param {Profile} profile
 * @param {Lane} lane
 */
function strokes({samples}, {rows, inkOf}) {
  const [startNs, endNs, density] = [0, 0, 0].map(() => new Float64Array(rows.length));
  rows.forEach((row, i) => {
    startNs[i] = samples.startNs[row];
    endNs[i] = samples.endNs[row];
    density[i] = samples.durationNs[row] / (endNs[i] - startNs[i]);
  });
  return {startNs, endNs, density, ink: rows.map(inkOf)};
}

/** @type {Map<Lane, ReturnType<typeof strokes>>} */
const strokesOfLane = new Map();

/**
 * For each column, the share of its time in each ink: first of samples that match, then of others.
 * @param {Profile} profile
 * @param {Lane} lane
 * @param {Uint8Array} matches
 * @param {Range} window
 * @param {number} columns The last may be partial.
 */
function coverage(profile, lane, matches, {fromNs, toNs}, columns) {
  const {rows, inks} = lane;
  const {startNs, endNs, density, ink} = getOrCreate(strokesOfLane, lane, () =>
    strokes(profile, lane),
  );
  const stride = 2 * inks.length;
  const shares = new Float32Array(Math.ceil(columns) * stride);
  const columnsPerNs = columns / (toNs - fromNs);
  for (let i = 0; i < rows.length; i++) {
    const from = Math.max((startNs[i] - fromNs) * columnsPerNs, 0);
    const to = Math.min((endNs[i] - fromNs) * columnsPerNs, columns);
    if (from >= to) continue;
    const slot = ink[i] + (matches[rows[i]] ? 0 : inks.length);
    for (let column = Math.floor(from); column < to; column++) {
      shares[column * stride + slot] +=
        density[i] * (Math.min(to, column + 1) - Math.max(from, column));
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
 * @param {Profile} profile
 * @param {Lane} lane
 * @param {{matches: Uint8Array, window: Range, colours: string[], background: string}} view
 * @param {{width: number, height: number}} size In the screen's pixels.
 * @returns {LanePicture}
 */
export function paintLane(profile, lane, {matches, window, colours, background}, {width, height}) {
  const columnPx = Math.round(COLUMN_PX * devicePixelRatio);
  const columns = width / columnPx;
  const shares = coverage(profile, lane, matches, window, columns);
  const palette = [1, FAINT].flatMap((strength) =>
    colours.map((hex) => blend(hex, background, strength)),
  );
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer).fill(blend(background, background, 1));
  /** @type {LanePicture['stretches']} */
  const stretches = [];

  for (let column = 0; column < columns; column++) {
    const from = column * columnPx;
    const to = Math.min(from + columnPx, width);
    const parts = shares.subarray(column * palette.length, (column + 1) * palette.length);
    const sum = parts.reduce((a, b) => a + b);
    // The sum passes 1 where a lane holds several threads.
    const rowsPerShare = height / (lane.isGapless ? sum : Math.max(sum, (to - from) / columnPx));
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
  return {image, stretches};
}

/**
 * Underlines the times of some samples in a lane's picture.
 * @param {ImageData} image
 * @param {Profile} profile
 * @param {Int32Array} rows
 * @param {{window: Range, colour: string}} view
 */
export function underline({data, width, height}, {samples}, rows, {window, colour}) {
  const pixelsPerNs = width / (window.toNs - window.fromNs);
  const xOf = (/** @type {number} */ ns) =>
    clamp(Math.round((ns - window.fromNs) * pixelsPerNs), 0, width);
  const isCovered = new Uint8Array(width);
  for (const row of rows) isCovered.fill(1, xOf(samples.startNs[row]), xOf(samples.endNs[row]));

  const pixels = new Uint32Array(data.buffer);
  const ink = blend(colour, colour, 1);
  for (let y = height - Math.round(STRIPE_PX * devicePixelRatio); y < height; y++) {
    for (let x = 0; x < width; x++) if (isCovered[x]) pixels[y * width + x] = ink;
  }
}
