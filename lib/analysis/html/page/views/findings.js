// The few things in the selection that matter most, in words, each with a link to its evidence.

import {cacheLast, largest, rank, sumOf} from 'page/data/collections.js';
import {P99, percentile} from 'page/data/durations.js';
import {BLOCKED, NONE, READY, RUNNING} from 'page/data/format.js';
import {code} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {formatDuration, formatShare, plural} from 'page/ui/units.js';
import {callPath, functionLink, ownFunction, showingPath} from 'page/views/links.js';
import {sectionRows} from 'page/views/sections_view.js';

/** @import {Session, State} from 'page/session.js' */

/**
 * @typedef {object} Finding
 * @property {string} title
 * @property {string} colour
 * @property {import('page/ui/dom.js').Child[]} text
 * @property {string} linkText
 * @property {Partial<State>} evidence
 */

const FRAMES_SHOWN = 6;
/** A thread is starved if it waited for a core for this share of the time that it wanted one. */
const STARVED_SHARE = 0.2;
/** And for this share of the time that the most starved one did. */
const PEER_SHARE = 0.1;
/** A wait or a thread's work is worth words from this share of the selected stretch of time. */
const NOTABLE_SHARE = 0.02;

const strong = (/** @type {string} */ text) => el('b', {}, text);

/** @param {Session} session */
function notableNs({range, profile}) {
  return NOTABLE_SHARE * (range ? range.toNs - range.fromNs : profile.endNs - profile.startNs);
}

/** @type {(session: Session) => Finding | undefined} */
function deadlock({profile}) {
  const members = profile.deadlocks[0]?.members;
  if (!members) return undefined;
  const names = members.map(({thread}) => profile.threadName(thread));
  const threads = new Intl.ListFormat('en').format(names);
  const verb = names.length > 1 ? " wait for each other's mutexes." : ' waits for its own mutex.';
  return {
    title: 'Deadlock',
    colour: '--mutex',
    text: [strong(threads), verb],
    linkText: 'Stacks',
    evidence: switchTo('locks'),
  };
}

/** @type {(session: Session) => Finding | undefined} */
function hottestPath(session) {
  const {tree, functions} = session.profile;
  const {byNode, ns} = session.selection.cpu;
  const sampledNs = (/** @type {number} */ node) =>
    functions[tree.fn[node]]?.isUnsampled ? 0 : byNode.selfNs[node];
  const hottest = largest(byNode.selfNs.keys(), sampledNs);
  if (hottest === undefined) return undefined;
  const path = tree.path(hottest);
  const pathNs = byNode.selfNs[hottest];
  return {
    title: 'Hottest path',
    colour: '--running',
    text: [
      strong(formatShare(pathNs, ns)),
      ` of CPU time (${formatDuration(pathNs)}) is spent in `,
      callPath(session, path, FRAMES_SHOWN),
    ],
    linkText: 'Flame graph',
    evidence: {...showingPath(path), clock: 'cpu'},
  };
}

/** @type {(session: Session) => Finding | undefined} */
function contendedLock(session) {
  const {profile, selection, lockWaits} = session;
  const ns = lockWaits.nsByLock(selection);
  const [lock] = rank(ns);
  if (lock === undefined || ns[lock] < notableNs(session)) return undefined;
  const all = lockWaits.contentions(selection, lock, 2);
  const {waiterStack, holderPath, holderThreads} =
    all.find((contention) => contention.holderPath.length > 0) ?? all[0];
  const [holder] = holderThreads;
  const who = holderThreads.size === 1 ? profile.threadName(holder) : 'another thread';
  return {
    title: `Contended ${profile.lockKinds[lock]}`,
    colour: '--mutex',
    text: [
      'Threads waited ',
      strong(formatDuration(ns[lock])),
      ' for ',
      code(profile.locks[lock].name),
      ', above all in ',
      ownFunction(session, waiterStack),
      ` while ${who} held it`,
      ...holderPath.slice(-1).flatMap((fn) => [' in ', functionLink(session, fn)]),
      '.',
    ],
    linkText: 'Holders',
    evidence: switchTo('locks', lock),
  };
}

/**
 * The blocked samples that may hold work up. An idle thread's and a join's are long without
 * mattering, and locks have a finding of their own.
 */
const tellingWaits = cacheLast((/** @type {Session} */ {profile, activities, lockWaits}) => {
  const {thread, count} = profile.samples;
  const isTelling = activities.list.map(({name}) => name !== 'mutex' && name !== 'join');
  return profile.rowsOfState[BLOCKED].filter(
    (row) =>
      count[row] > 0 &&
      isTelling[activities.ofRow[row]] &&
      lockWaits.lockOfRow[row] === NONE &&
      !activities.isIdle[thread[row]],
  );
});

/** @type {(session: Session) => Finding | undefined} */
function longestWait(session) {
  const {profile, activities, selection} = session;
  const rows = tellingWaits(session);
  const nsByStack = selection.byStack(rows);
  const longest = largest(nsByStack.keys(), (stack) => nsByStack[stack]);
  if (longest === undefined || nsByStack[longest] < notableNs(session)) return undefined;
  const rowsThere = rows.filter((row) => profile.samples.stack[row] === longest);
  const [activity] = rank(selection.sumBy(activities.ofRow, activities.list.length, rowsThere));
  const {name, colour} = activities.list[activity];
  const threads = rank(selection.sumBy(profile.samples.thread, profile.threads.length, rowsThere));
  const path = profile.pathOf(longest);
  return {
    title: 'Longest wait',
    colour,
    text: [
      strong(formatDuration(nsByStack[longest])),
      threads.length > 1 ? ` over ${threads.length} threads,` : '',
      ` blocked (${name}) in `,
      callPath(session, path, FRAMES_SHOWN),
    ],
    linkText: 'Flame graph',
    evidence: {...showingPath(path), clock: 'wall'},
  };
}

/** @type {(session: Session) => Finding | undefined} */
function starvedThreads(session) {
  const {profile, selection} = session;
  const cpuNs = selection.byThread(RUNNING);
  const readyNs = selection.byThread(READY);
  const waiting = rank(readyNs);
  const starved = waiting
    .filter((t) => readyNs[t] >= PEER_SHARE * readyNs[waiting[0]])
    .filter((t) => readyNs[t] >= STARVED_SHARE * (readyNs[t] + cpuNs[t]));
  const starvedNs = sumOf(starved, (thread) => readyNs[thread]);
  if (starved.length === 0 || starvedNs < notableNs(session)) return undefined;
  const wantedNs = starvedNs + sumOf(starved, (thread) => cpuNs[thread]);
  const who = starved.length === 1 ? profile.threadName(starved[0]) : `${starved.length} threads`;
  return {
    title: 'Starved of a core',
    colour: '--ready',
    text: [
      `${who} waited `,
      strong(formatDuration(starvedNs)),
      ` for a free core: ${formatShare(starvedNs, wantedNs)} of the time that `,
      `${starved.length === 1 ? 'it' : 'they'} had work to do.`,
    ],
    linkText: 'When and where',
    evidence: {...showingPath([]), clock: 'wall', activity: 'ready', lanes: 'threads'},
  };
}

/** @type {(session: Session) => Finding | undefined} */
function longestSection(session) {
  // Under a filter the totals are only estimates, and those take a pass over all samples.
  const [longest] = session.isFiltered ? [] : sectionRows(session);
  if (!longest?.count) return undefined;
  const {name, count, durations, index} = longest;
  const p99 = `; 99% took at most ${formatDuration(percentile(durations, P99) ?? 0)}`;
  return {
    title: 'Longest section',
    colour: '--mark',
    text: [
      code(name),
      ' took ',
      strong(formatDuration(durations.total_ns)),
      ` in ${plural(count, 'pass', 'passes')}${count > 1 ? p99 : ''}.`,
    ],
    linkText: 'Histogram',
    evidence: switchTo('sections', index),
  };
}

/** @param {Session} session */
export function findings(session) {
  const finders = [
    deadlock,
    hottestPath,
    contendedLock,
    longestWait,
    starvedThreads,
    longestSection,
  ];
  return finders.flatMap((find) => find(session) ?? []);
}
