// Decides which lanes the timeline has, and which samples each one shows in which colour.

import {getOrCreate, positionsByGroup, rank, sumOf} from 'page/data/collections.js';
import {NONE, RUNNING} from 'page/data/format.js';
import {formatDuration} from 'page/ui/units.js';

/** @import {Call} from 'page/data/format.js' */
/** @import {Session, State} from 'page/session.js' */

const LANE_PX = 22;
const MARK_LANE_PX = 16;
const THREAD_COLOURS = 7;
/** Lanes of sections, and of calls, above the threads. Any more follow below them. */
const LEADING_MARKS = 2;
/** A legend leaves out what has less than this share of the time, since it can't be seen. */
const VISIBLE_SHARE = 0.001;
/** The most unsampled time, beside the sampled time, that a gapless lane may have. */
const GAPLESS_UNPLACED_SHARE = 0.1;

/**
 * @typedef {object} Ink
 * @property {string} name
 * @property {string} colour
 * @property {boolean} [isStripe] It underlines a lane, and doesn't fill it.
 * @property {Partial<State>} [filter] Selects the samples of this colour.
 */

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {string} figure Stands at the right of the label.
 * @property {number} height
 * @property {Int32Array} rows
 * @property {Ink[]} inks
 * @property {(row: number) => number} inkOf
 * @property {boolean} [isGapless] Its samples cover the thread's life, so gaps are only jitter.
 * @property {Int32Array} [heldUp] Samples of threads that waited for a mutex that this one held.
 * @property {Call[]} [calls]
 * @property {Partial<State>} [filter] Selects the lane's samples.
 */

/** @typedef {{lanes: Lane[], legend: Ink[]}} LaneSet */

/**
 * Sorts the samples that have a place in time into groups.
 * @param {Session} session
 * @param {number} groupCount
 * @param {(row: number) => number} groupOf NONE leaves a sample out.
 */
function groupRows({profile}, groupCount, groupOf) {
  const groupOfRow = profile.samples.count.map((count, row) => (count > 0 ? groupOf(row) : NONE));
  return positionsByGroup(groupOfRow, groupCount);
}

/**
 * A lane for each thread, coloured by what it was doing. Idle threads come last.
 * @param {Session} session
 * @returns {LaneSet}
 */
export function threadLanes(session) {
  const {profile, activities} = session;
  const cpuNs = activities.cpuNsByThread;
  const inks = activities.list.map((activity) => ({
    ...activity,
    filter: {activity: activity.name, ...(activity.name !== 'running' && {clock: 'wall'})},
  }));
  const rows = groupRows(session, profile.threads.length, (row) => profile.samples.thread[row]);
  const isIdle = (/** @type {number} */ thread) => Number(activities.isIdle[thread]);
  const {count, thread: threadOfRow, durationNs} = profile.samples;
  const unplacedNs = new Float64Array(profile.threads.length);
  count.forEach((n, row) => n === 0 && (unplacedNs[threadOfRow[row]] += durationNs[row]));
  const isGapless = (/** @type {number} */ thread) =>
    profile.processes[profile.threads[thread].process].wait_hz > 0 &&
    unplacedNs[thread] < GAPLESS_UNPLACED_SHARE * sumOf(rows[thread], (row) => durationNs[row]);
  const lanes = [...profile.threads.keys()]
    .filter((thread) => rows[thread].length > 0)
    .sort((a, b) => isIdle(a) - isIdle(b))
    .map((thread) => ({
      label: profile.threadName(thread),
      figure: formatDuration(cpuNs[thread]),
      height: LANE_PX,
      rows: rows[thread],
      inks,
      inkOf: (/** @type {number} */ row) => activities.ofRow[row],
      isGapless: isGapless(thread),
      heldUp: session.lockWaits.rowsOfHolder[thread],
      filter: {thread},
    }));
  const seen = inks.filter((_, activity) => activities.totalNs[activity] > 0);
  /** @type {Ink[]} */
  const legend = seen.filter(({colour}) => colour !== '--wait-other');
  const otherNs = sumOf(inks.keys(), (i) => (legend.includes(inks[i]) ? 0 : activities.totalNs[i]));
  if (otherNs > VISIBLE_SHARE * activities.wallNs)
    legend.push({name: 'other waits', colour: '--wait-other'});
  if (lanes.some(({heldUp}) => heldUp.length > 0))
    legend.push({name: 'holds a wanted mutex', colour: '--mutex', isStripe: true});
  return withMarks(session, lanes, legend);
}

/**
 * A lane for each core of each host, coloured by the thread that ran there.
 * @param {Session} session
 * @returns {LaneSet}
 */
export function coreLanes(session) {
  const {profile} = session;
  const {thread, core, state, durationNs} = profile.samples;
  const {cpuNsByThread, totalNs} = session.activities;
  const busiest = rank(cpuNsByThread).filter(
    (i) => cpuNsByThread[i] > VISIBLE_SHARE * totalNs[RUNNING],
  );
  /** @type {Ink[]} */
  const inks = busiest.slice(0, THREAD_COLOURS).map((index, place) => ({
    name: profile.threadName(index),
    colour: `--thread-${place + 1}`,
    filter: {thread: index},
  }));
  const inkOfThread = new Int32Array(profile.threads.length).fill(inks.length);
  inks.forEach((_, place) => (inkOfThread[busiest[place]] = place));
  const colouredNs = sumOf(inks.keys(), (place) => cpuNsByThread[busiest[place]]);
  inks.push({name: 'other threads', colour: '--wait-other'});
  const legend = colouredNs < (1 - VISIBLE_SHARE) * totalNs[RUNNING] ? inks : inks.slice(0, -1);

  const hosts = [...new Set(profile.processes.map(({host}) => host))];
  const hostOf = profile.threads.map(({process}) => hosts.indexOf(profile.processes[process].host));
  const cores = core.reduce((a, b) => Math.max(a, b), 0) + 1;
  const groups = groupRows(session, hosts.length * cores, (row) =>
    state[row] === RUNNING && core[row] !== NONE ? hostOf[thread[row]] * cores + core[row] : NONE,
  );
  const lanes = groups.map((rows, group) => ({
    label:
      `${hosts.length > 1 ? hosts[Math.floor(group / cores)] : ''} core ${group % cores}`.trim(),
    figure: formatDuration(rows.reduce((ns, row) => ns + durationNs[row], 0)),
    height: LANE_PX,
    rows,
    inks,
    inkOf: (/** @type {number} */ row) => inkOfThread[thread[row]],
    filter: {core: group % cores},
  }));
  const used = lanes.filter(({rows}) => rows.length > 0);
  return withMarks(session, used, legend);
}

/**
 * Adds a lane for each section, and one for each function whose calls were caught.
 * @param {Session} session
 * @param {Lane[]} lanes
 * @param {Ink[]} legend
 * @returns {LaneSet}
 */
function withMarks({profile}, lanes, legend) {
  const mark = {height: MARK_LANE_PX, inkOf: () => 0, inks: [{name: '', colour: '--mark'}]};

  /** @type {number[][]} */
  const rowsOfSection = profile.sections.map(() => []);
  profile.samples.sectionSet.forEach((set, row) => {
    if (set === NONE || profile.samples.count[row] === 0) return;
    for (const section of profile.sectionSets[set]) rowsOfSection[section].push(row);
  });
  const sections = profile.sections
    .map(({name}, section) => ({...mark, label: name, figure: 'section', filter: {section}}))
    .map((lane, section) => ({...lane, rows: new Int32Array(rowsOfSection[section])}))
    .filter(({rows}) => rows.length > 0)
    .sort((a, b) => b.rows.length - a.rows.length);

  /** @type {Map<number, Call[]>} */
  const callsOfProbe = new Map();
  for (const call of profile.calls) getOrCreate(callsOfProbe, call.probe, () => []).push(call);
  const probes = [...callsOfProbe].map(([probe, calls]) => ({
    ...mark,
    label: profile.probes[probe].name,
    figure: 'calls',
    rows: new Int32Array(),
    calls,
  }));

  const leading = [...sections.splice(0, LEADING_MARKS), ...probes.splice(0, LEADING_MARKS)];
  return {lanes: [...leading, ...lanes, ...sections, ...probes], legend};
}
