// Decides which lanes the timeline has, and which samples each one shows in which colour.

import {cacheLast, groupBy, positionsByGroup, rank, sumOf} from 'page/data/collections.js';
import {NONE, RUNNING} from 'page/data/format.js';
import {poolsOf, threadItems} from 'page/data/pools.js';
import {processTree} from 'page/data/process_tree.js';
import {formatDuration} from 'page/ui/units.js';

/** @import {Range} from 'page/data/format.js' */
/** @import {Session, State} from 'page/session.js' */
/** @import {TimelineDrawing} from 'page/timeline/drawing.js' */
/** @import {Content} from 'page/ui/dom.js' */

export const LANE_PX = 22;
const THREAD_COLOURS = 7;
/** A legend leaves out what has less than this share of the time, since it can't be seen. */
const VISIBLE_SHARE = 0.001;
/** The most unsampled time, beside the sampled time, that a gapless lane may have. */
const GAPLESS_UNPLACED_SHARE = 0.1;

/**
 * @typedef {object} Ink
 * @property {string} name
 * @property {string} colour
 * @property {boolean} [isStripe] It is a line, and doesn't fill a lane.
 * @property {Partial<State>} [filter] Selects the samples of this colour.
 */

/**
 * What is costly to find is a function, since few lanes are ever in view.
 * @typedef {object} Lane
 * @property {string} label
 * @property {number} [depth] By which the label is indented.
 * @property {number} height
 * @property {number[]} [threads] Whose cost stands at the right of the label. Otherwise:
 * @property {() => string} [figure]
 * @property {() => Int32Array} rows Of the samples.
 * @property {Ink[]} inks
 * @property {(row: number) => number} inkOf
 * @property {Range} [life] It has a track only then.
 * @property {() => boolean} [isGapless] Its samples cover the thread's life, so gaps are only jitter.
 * @property {() => Int32Array} [heldUp] Samples of threads that waited for a lock that it held.
 * @property {() => Partial<State>} [filter] Selects the lane's samples.
 * @property {(drawing: TimelineDrawing, band: {y: number, height: number}) => void} [draw] Adds to the samples.
 * @property {(range: Range) => Content | undefined} [describe] Tells what that shows at a time.
 * @property {(range: Range) => Partial<State> | undefined} [open] What a click at that time does.
 */

/** @param {Int32Array[]} parts */
function joinRows(parts) {
  if (parts.length === 1) return parts[0];
  const rows = new Int32Array(sumOf(parts, (part) => part.length));
  let filled = 0;
  for (const part of parts) {
    rows.set(part, filled);
    filled += part.length;
  }
  return rows;
}

/**
 * @param {Session} session
 * @param {number} thread
 */
function isGapless({profile}, thread) {
  const {isPlaced, durationNs} = profile.samples;
  const ns = [0, 0];
  for (const row of profile.rowsOfThread[thread]) ns[isPlaced[row]] += durationNs[row];
  const [unplacedNs, placedNs] = ns;
  const sawWaits = profile.processes[profile.threads[thread].process].wait_hz > 0;
  return sawWaits && unplacedNs < GAPLESS_UNPLACED_SHARE * placedNs;
}

/**
 * A lane of some threads, coloured by what they were doing.
 * @param {Session} session
 * @param {string} label
 * @param {number[]} threads
 * @returns {Lane}
 */
function laneOfThreads(session, label, threads) {
  const {profile, lockWaits} = session;
  return {
    label,
    threads,
    height: LANE_PX,
    rows: cacheLast(() => joinRows(threads.map((thread) => profile.rowsOfThread[thread]))),
    inks: profile.activities.list,
    inkOf: (row) => profile.samples.activity[row],
    isGapless: cacheLast(() => threads.length === 1 && isGapless(session, threads[0])),
    heldUp: cacheLast(() => joinRows(threads.map((thread) => lockWaits.rowsOfHolder[thread]))),
    filter: cacheLast(() => ({thread: threadItems(profile, threads)})),
  };
}

/**
 * In order of their start, but for the idle ones, which come last.
 * @param {Session} session
 */
function sampledThreads(session) {
  const {threads, rowsOfThread, samples} = session.profile;
  const isIdle = session.idleThreads().map(Number);
  return [...threads.keys()]
    .filter(
      (thread) =>
        threads[thread].tid !== 0 || rowsOfThread[thread].some((row) => samples.isPlaced[row]),
    )
    .sort((a, b) => isIdle[a] - isIdle[b]);
}

/** @param {Session} session */
export function threadLanes(session) {
  return sampledThreads(session).map((thread) =>
    laneOfThreads(session, session.profile.threadName(thread), [thread]),
  );
}

/** @param {Session} session */
export function poolLanes(session) {
  return poolsOf(session.profile, sampledThreads(session)).map(({name, threads}) =>
    laneOfThreads(session, threads.length > 1 ? `${name} × ${threads.length}` : name, threads),
  );
}

/**
 * Each under its parent, in order of their start.
 * @param {Session} session
 * @returns {Lane[]}
 */
export function processLanes(session) {
  const {profile, everything} = session;
  const threadsOf = groupBy(profile.threads.keys(), (thread) => profile.threads[thread].process);
  const noCosts = new Float64Array(profile.threads.length);
  return processTree(profile, everything.phases, noCosts).map(({process, depth, life}) => ({
    ...laneOfThreads(session, profile.processName(process), threadsOf.get(process) ?? []),
    depth,
    life,
    filter: () => ({process: [String(profile.processes[process].pid)]}),
  }));
}

/**
 * The legend of all those.
 * @param {Session} session
 */
export function activityLegend({profile: {activities}, lockWaits}) {
  const {list, totalNs} = activities;
  const isOther = (/** @type {number} */ activity) => list[activity].colour === '--wait-other';
  const seen = [...list.keys()].filter((activity) => totalNs[activity] > 0);
  /** @type {Ink[]} */
  const legend = seen
    .filter((activity) => !isOther(activity))
    .map((activity) => {
      const {name, colour} = list[activity];
      const filter = {activity: [name], ...(activity !== RUNNING && {clock: 'wall'})};
      return {name, colour, filter: activities.canSelect(name) ? filter : undefined};
    });
  const nsOf = (/** @type {number[]} */ some) => sumOf(some, (activity) => totalNs[activity]);
  if (nsOf(seen.filter(isOther)) > VISIBLE_SHARE * nsOf(seen)) {
    legend.push({name: 'other waits', colour: '--wait-other'});
  }
  if (lockWaits.rowsOfHolder.some((rows) => rows.length > 0)) {
    legend.push({name: 'holds a wanted lock', colour: '--mutex', isStripe: true});
  }
  return legend;
}

/**
 * A lane for each core of each host, coloured by the thread that ran there.
 * @param {Session} session
 * @returns {{lanes: Lane[], legend: Ink[]}}
 */
export function coreLanes(session) {
  const {profile, everything} = session;
  const {thread, core} = profile.samples;
  const cpuNs = everything.threadTimes().byState[RUNNING];
  const allNs = sumOf(cpuNs, (ns) => ns);
  const busiest = rank(cpuNs)
    .filter((one) => cpuNs[one] > VISIBLE_SHARE * allNs)
    .slice(0, THREAD_COLOURS);
  /** @type {Ink[]} */
  const inks = busiest.map((index, place) => ({
    name: profile.threadName(index),
    colour: `--thread-${place + 1}`,
    filter: {thread: threadItems(profile, [index])},
  }));
  const inkOfThread = new Int32Array(profile.threads.length).fill(inks.length);
  busiest.forEach((index, place) => (inkOfThread[index] = place));
  inks.push({name: 'other threads', colour: '--wait-other'});
  const hasOthers = sumOf(busiest, (index) => cpuNs[index]) < (1 - VISIBLE_SHARE) * allNs;

  const hosts = [...new Set(profile.processes.map(({host}) => host))];
  const hostOf = profile.threads.map(({process}) => hosts.indexOf(profile.processes[process].host));
  const running = profile.rowsOfState[RUNNING];
  const cores = running.reduce((most, row) => Math.max(most, core[row]), 0) + 1;
  const groupOfRow = new Int32Array(core.length).fill(NONE);
  for (const row of running) {
    if (core[row] !== NONE) groupOfRow[row] = hostOf[thread[row]] * cores + core[row];
  }
  const lanes = positionsByGroup(groupOfRow, hosts.length * cores).flatMap((rows, group) => {
    const host = hosts.length > 1 ? `${hosts[Math.floor(group / cores)]} ` : '';
    const selectedNs = cacheLast((/** @type {Float64Array} */ rowNs) =>
      rows.reduce((ns, row) => ns + rowNs[row], 0),
    );
    const lane = {
      label: `${host}core ${group % cores}`,
      figure: () => formatDuration(selectedNs(session.selection.rowNs)),
      height: LANE_PX,
      rows: () => rows,
      inks,
      inkOf: (/** @type {number} */ row) => inkOfThread[thread[row]],
      filter: () => ({core: [String(group % cores)]}),
    };
    return rows.length > 0 ? [lane] : [];
  });
  return {lanes, legend: hasOthers ? inks : inks.slice(0, -1)};
}
