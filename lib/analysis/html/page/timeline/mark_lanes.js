// The thin lanes of sections, and of functions whose calls were caught.

import {groupBy, largest} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {literalItem} from 'page/data/matching.js';
import {innermostFrames} from 'page/timeline/describe.js';
import {el} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {formatDuration} from 'page/ui/units.js';
import {showingCall} from 'page/views/links.js';

/** @import {Call, Range} from 'page/data/format.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */

const MARK_LANE_PX = 16;
const CALL_MARK_PX = 2;
const MARKS = {height: MARK_LANE_PX, inkOf: () => 0, inks: [{name: '', colour: '--mark'}]};

/**
 * The one with most samples first.
 * @param {Session} session
 * @returns {Lane[]}
 */
export function sectionLanes({profile}) {
  if (profile.sections.length === 0) return [];
  const {sectionSet, isPlaced} = profile.samples;
  /** @type {number[][]} */
  const rowsOfSection = profile.sections.map(() => []);
  for (let row = 0; row < sectionSet.length; row++) {
    if (sectionSet[row] === NONE || !isPlaced[row]) continue;
    for (const section of profile.sectionSets[sectionSet[row]]) rowsOfSection[section].push(row);
  }
  return profile.sections
    .map(({name}, section) => ({name, rows: new Int32Array(rowsOfSection[section])}))
    .filter(({rows}) => rows.length > 0)
    .sort((a, b) => b.rows.length - a.rows.length)
    .map(({name, rows}) => ({
      ...MARKS,
      label: name,
      figure: () => 'section',
      rows: () => rows,
      filter: () => ({section: [literalItem(name)]}),
    }));
}

/**
 * @param {Session} session
 * @param {string} label
 * @param {Call[]} calls
 * @returns {Lane}
 */
function callLane(session, label, calls) {
  const {profile} = session;
  const spanOf = (/** @type {Call} */ call) => {
    const fromNs = profile.callStartNs(call);
    return {fromNs, toNs: fromNs + (call.duration_ns || 1)};
  };
  const callAt = (/** @type {Range} */ range) =>
    largest(calls, (call) => {
      const {fromNs, toNs} = spanOf(call);
      return Math.min(toNs, range.toNs) - Math.max(fromNs, range.fromNs);
    });
  return {
    ...MARKS,
    label,
    figure: () => 'calls',
    rows: () => new Int32Array(),
    draw(drawing, band) {
      const {window} = session;
      for (const {fromNs, toNs} of calls.map(spanOf)) {
        if (toNs < window.fromNs || fromNs > window.toNs) continue;
        const x = Math.round(drawing.xOf(fromNs));
        const width = Math.max(drawing.xOf(toNs) - x - 1, CALL_MARK_PX);
        drawing.surface.box('--mark', {...band, x, width});
      }
    },
    describe(range) {
      const call = callAt(range);
      if (!call) return undefined;
      const length =
        call.duration_ns === undefined ? '' : ` of ${formatDuration(call.duration_ns)}`;
      return [
        el('b', {}, `A call${length} by ${profile.threadName(call.thread)}`),
        innermostFrames(session, call.stack),
        length && el('div', {class: 'muted'}, 'Click to see what it did'),
      ];
    },
    open(range) {
      const call = callAt(range);
      return call?.duration_ns === undefined ? undefined : showingCall(session, call);
    },
  };
}

/** @param {Session} session */
export function callLanes(session) {
  const {calls, details} = session.profile;
  return [...groupBy(calls, (call) => call.probe)].map(([probe, ofProbe]) =>
    callLane(session, cutName(details.probe_short_names[probe]), ofProbe),
  );
}
