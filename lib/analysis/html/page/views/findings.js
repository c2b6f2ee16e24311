// The few things in the selection that matter most, in words, each with a link to its evidence.

import {selectedCalls} from 'page/data/call_totals.js';
import {ROOT} from 'page/data/call_tree.js';
import {largest, positionOfLargest, rank, sumOf} from 'page/data/collections.js';
import {P99, percentile} from 'page/data/durations.js';
import {NONE, READY, RUNNING} from 'page/data/format.js';
import {weigh} from 'page/data/measures.js';
import {longestWaitSite} from 'page/data/wait_sites.js';
import {code} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {cutName} from 'page/ui/names.js';
import {formatDuration, formatMemory, formatShare, plural} from 'page/ui/units.js';
import {callPath, functionLink, showingCall, showingPath} from 'page/views/links.js';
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

/** @typedef {(session: Session) => Finding | undefined} Finder */

const FRAMES_SHOWN = 6;
/** A thread is starved if it waited for a core for this share of the time that it wanted one. */
const STARVED_SHARE = 0.2;
/** And for this share of the time that the most starved one did. */
const PEER_SHARE = 0.1;
/** A wait or a thread's work is worth words from this share of the selected stretch of time. */
const NOTABLE_SHARE = 0.02;

/**
 * @param {number} amount
 * @param {(amount: number) => string} format
 */
const figure = (amount, format = formatDuration) => el('b', {'data-value': amount}, format(amount));

/** @param {Session} session */
function notableNs({range, profile}) {
  return NOTABLE_SHARE * (range ? range.toNs - range.fromNs : profile.endNs - profile.startNs);
}

/**
 * The selection by a measure, if the profile has that and it weighs anything.
 * @param {Session} session
 * @param {string} name
 */
function weighedBy({profile, selection}, name) {
  const measure = profile.details.measures.find((one) => one.name === name);
  const weights = measure && weigh(selection, measure);
  return weights?.ns ? weights : undefined;
}

/** @type {Finder} */
function deadlock({profile, selection}) {
  const members = selection.deadlocks()[0]?.members;
  if (!members) return undefined;
  const names = members.map(({thread}) => profile.threadName(thread));
  const threads = new Intl.ListFormat('en').format(names);
  const verb = names.length > 1 ? " wait for each other's locks." : ' waits for its own lock.';
  return {
    title: 'Deadlock',
    colour: '--mutex',
    text: [el('b', {}, threads), verb],
    linkText: 'Stacks',
    evidence: switchTo('locks'),
  };
}

/** @type {Finder} */
function criticalPath(session) {
  const path = weighedBy(session, 'critical');
  if (!path) return undefined;
  const fn = positionOfLargest(path.byFunction.selfNs);
  const ns = path.byFunction.selfNs[fn];
  return {
    title: 'Critical path',
    colour: '--accent',
    text: [
      figure(ns),
      ` of its ${formatDuration(path.ns)} (${formatShare(ns, path.ns)}) is spent in `,
      functionLink(session, fn),
    ],
    linkText: 'Across the threads',
    evidence: {...showingPath([]), clock: 'critical'},
  };
}

/** @type {Finder} */
function hottestPath(session) {
  const {tree, functions} = session.profile;
  const {byNode, ns} = session.selection.cpu;
  const sampledNs = byNode.selfNs.slice();
  for (const node of tree.children(ROOT))
    if (functions[tree.fn[node]].isUnsampled) sampledNs[node] = 0;
  const hottest = positionOfLargest(sampledNs);
  if (hottest === NONE) return undefined;
  const path = tree.path(hottest);
  const pathNs = sampledNs[hottest];
  return {
    title: 'Hottest path',
    colour: '--running',
    text: [
      figure(pathNs, () => formatShare(pathNs, ns)),
      ` of CPU time (${formatDuration(pathNs)}) is spent in `,
      callPath(session, path, FRAMES_SHOWN),
    ],
    linkText: 'Flame graph',
    evidence: {...showingPath(path), clock: 'cpu'},
  };
}

/** @type {Finder} */
function heapPeak(session) {
  const peak = weighedBy(session, 'peak');
  if (!peak) return undefined;
  const {ownPaths} = session.profile;
  const byPath = new Float64Array(ownPaths.count);
  peak.byStack.forEach((bytes, stack) => (byPath[ownPaths.ofStack[stack]] += bytes));
  const path = positionOfLargest(byPath);
  return {
    title: 'Peak heap',
    colour: '--heap',
    text: [
      figure(peak.ns, formatMemory),
      peak.error && ` ±${formatMemory(peak.error.ofWhole)}`,
      `, of which ${formatShare(byPath[path], peak.ns)} is held by `,
      callPath(session, ownPaths.functionsOf(path), FRAMES_SHOWN),
    ],
    linkText: 'Flame graph',
    evidence: {...showingPath([]), clock: 'peak'},
  };
}

/** @type {Finder} */
function contendedLock(session) {
  const {selection, lockWaits} = session;
  const {ns, locks} = lockWaits.ranked(selection);
  const [lock] = locks;
  if (lock === undefined || ns[lock] < notableNs(session)) return undefined;
  const {name, kind} = lockWaits.locks[lock];
  if (!kind.is_exclusive) return undefined;
  const {waiterNs, holderNs} = lockWaits.blame(selection, lock);
  const holder = positionOfLargest(holderNs);
  const blame = () => [
    `. For ${formatShare(holderNs[holder], ns[lock])} of that it was held in `,
    functionLink(session, holder),
  ];
  return {
    title: `Contended ${kind.name}`,
    colour: '--mutex',
    text: [
      'Threads waited ',
      figure(ns[lock]),
      ' for ',
      code(cutName(name)),
      ', above all in ',
      functionLink(session, positionOfLargest(waiterNs)),
      ...(holder === NONE ? [] : blame()),
      '.',
    ],
    linkText: 'Holders',
    evidence: switchTo('locks', lock),
  };
}

/** @type {Finder} */
function longestWait(session) {
  const {profile, selection, lockWaits} = session;
  const site = longestWaitSite(selection, lockWaits);
  if (!site || site.ns < notableNs(session)) return undefined;
  const {name, colour} = profile.activities.list[site.activity];
  const path = profile.pathOf(site.stack);
  const ownEnd = path.lastIndexOf(site.path[site.path.length - 1]) + 1;
  return {
    title: 'Longest wait',
    colour,
    text: [
      figure(site.ns),
      site.threads > 1 ? ` over ${site.threads} threads,` : '',
      ` blocked (${name}) in `,
      callPath(session, site.path, FRAMES_SHOWN),
    ],
    linkText: 'Flame graph',
    evidence: {...showingPath(path.slice(0, ownEnd)), clock: 'wall'},
  };
}

/** @type {Finder} */
function starvedThreads(session) {
  const {profile, selection, state} = session;
  if (state.activity.length > 0) return undefined;
  // A filter that takes a thread's work away doesn't make it starve.
  const {[RUNNING]: ranNs, [READY]: waitedNs} = selection.threadTimesInRange().byState;
  const {byState} = selection.threadTimes();
  const waiting = rank(waitedNs);
  const starved = waiting
    .filter((thread) => waitedNs[thread] >= PEER_SHARE * waitedNs[waiting[0]])
    .filter((thread) => waitedNs[thread] >= STARVED_SHARE * (waitedNs[thread] + ranNs[thread]))
    .filter((thread) => byState[READY][thread] > 0);
  const starvedNs = sumOf(starved, (thread) => byState[READY][thread]);
  if (starved.length === 0 || starvedNs < notableNs(session)) return undefined;
  const selectedNs = sumOf(byState, (byThread) => sumOf(byThread, (ns) => ns));
  const who = starved.length === 1 ? profile.threadName(starved[0]) : `${starved.length} threads`;
  return {
    title: 'Starved of a core',
    colour: '--ready',
    text: [
      `${who} waited `,
      figure(starvedNs),
      ` for a free core: ${formatShare(starvedNs, selectedNs)} of all threads' time`,
      session.isFiltered ? ' in the selection.' : '.',
    ],
    linkText: 'When and where',
    evidence: {...showingPath([]), clock: 'wall', activity: ['ready']},
  };
}

/** @type {Finder} */
function longestSection(session) {
  const [longest] = sectionRows(session);
  if (!longest?.count) return undefined;
  const {name, count, durations, index, isEstimate} = longest;
  const p99 = `; 99% took at most ${formatDuration(percentile(durations, P99) ?? 0)}`;
  return {
    title: 'Longest section',
    colour: '--mark',
    text: [
      code(cutName(name)),
      isEstimate ? ' took an estimated ' : ' took ',
      figure(durations.total_ns),
      ` in ${plural(count, 'pass', 'passes')}${count > 1 ? p99 : ''}.`,
    ],
    linkText: 'Histogram',
    evidence: switchTo('sections', index),
  };
}

/** @type {Finder} */
function slowestCall(session) {
  const {profile, selection, isFiltered} = session;
  const call = largest(selectedCalls(selection), (one) => one.duration_ns ?? 0);
  if (!call) return undefined;
  return {
    // Only those of a whole thread and phase are sure to be kept.
    title: isFiltered ? 'Slowest kept call' : 'Slowest call',
    colour: '--mark',
    text: [
      code(cutName(profile.details.probe_short_names[call.probe])),
      ' took ',
      figure(call.duration_ns ?? 0),
      ` in ${profile.threadName(call.thread)}.`,
    ],
    linkText: 'What it did',
    evidence: showingCall(session, call),
  };
}

/** @param {Session} session */
export function findings(session) {
  const finders = [
    deadlock,
    criticalPath,
    hottestPath,
    heapPeak,
    contendedLock,
    longestWait,
    starvedThreads,
    longestSection,
    slowestCall,
  ];
  return finders.flatMap((find) => find(session) ?? []);
}
