// The critical path on the timeline: which of its pieces lie in a lane, and the line that joins them.

import {cacheLast, positionsByGroup} from 'page/data/collections.js';

/** @import {MeasureRows} from 'page/data/measures.js' */
/** @import {TimelineDrawing} from 'page/timeline/drawing.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */

const LINE_PX = 1.5;
/** Where the path changes lanes more often than this, a line would only hide the lanes. */
const LEAST_PX_PER_TURN = 4;

const piecesByThread = cacheLast((/** @type {MeasureRows} */ path, /** @type {number} */ threads) =>
  positionsByGroup(path.thread, threads),
);

/**
 * @param {MeasureRows} path
 * @param {Lane} lane
 * @param {number} threadCount
 */
export function piecesInLane(path, {threads = []}, threadCount) {
  const byThread = piecesByThread(path, threadCount);
  return new Int32Array(threads.flatMap((thread) => [...byThread[thread]]));
}

/**
 * Runs along the top of each piece, and straight to the lane of the next.
 * @param {TimelineDrawing} drawing
 * @param {MeasureRows} path
 */
export function drawPathLine(drawing, {thread, startNs, endNs}) {
  const {session, surface, placed, plotWidth} = drawing;
  const {fromNs, toNs} = session.window;
  const nsPerPx = (toNs - fromNs) / plotWidth;
  const yOfThread = new Float64Array(session.profile.threads.length).fill(NaN);
  for (const {lane, y} of placed) for (const one of lane.threads ?? []) yOfThread[one] = y;

  /** @type {{y: number, fromNs: number, toNs: number}[]} Pieces that follow each other in a lane. */
  const runs = [];
  for (let row = 0; row < thread.length && startNs[row] < toNs; row++) {
    const y = yOfThread[thread[row]];
    if (endNs[row] < fromNs || Number.isNaN(y)) continue;
    const last = runs[runs.length - 1];
    if (last?.y === y && startNs[row] - last.toNs < nsPerPx)
      last.toNs = Math.max(last.toNs, endNs[row]);
    else runs.push({y, fromNs: startNs[row], toNs: endNs[row]});
    if (runs.length > plotWidth / LEAST_PX_PER_TURN) return;
  }

  runs.forEach((run, i) => {
    const points = [run.fromNs, run.toNs].map((ns) => ({x: drawing.xOf(ns), y: run.y}));
    const next = runs[i + 1];
    if (next && Math.abs(next.fromNs - run.toNs) < nsPerPx)
      points.push({x: points[1].x, y: next.y});
    surface.line('--text', points, LINE_PX);
  });
}
