// Contended locks: who waited, who held them meanwhile, and any deadlock.

import {sumOf} from 'page/data/collections.js';
import {durationsOf} from 'page/data/durations.js';
import {code, emptyState, facts, listAndDetails, remark} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {histogram} from 'page/ui/histogram.js';
import {cutName} from 'page/ui/names.js';
import {sortableTable} from 'page/ui/table.js';
import {formatDuration, formatShare, plural} from 'page/ui/units.js';
import {shareColumns} from 'page/views/columns.js';
import {callPath} from 'page/views/links.js';

/** @import {Deadlock} from 'page/data/format.js' */
/** @import {Contention} from 'page/data/lock_waits.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const CONTENTIONS_SHOWN = 20;
const FRAMES_SHOWN = 8;

/** @param {Session} session */
export function locksView(session) {
  const {address, selection, state, lockWaits} = session;
  const deadlocks = selection.deadlocks().map((deadlock) => deadlockCard(session, deadlock));
  const {ns, locks: rows} = lockWaits.ranked(selection);
  if (rows.length === 0) return [...deadlocks, noLocks(session)];

  const asked = parseInt(state.item, 10);
  const chosen = ns[asked] > 0 ? asked : rows[0];
  const allLocksNs = sumOf(rows, (lock) => ns[lock]);
  /** @type {Column<number>[]} */
  const columns = [
    {key: 'lock', heading: 'Lock', kind: 'name', value: (lock) => lockWaits.locks[lock].name},
    {key: 'kind', heading: 'Kind', kind: 'text', value: (lock) => lockWaits.locks[lock].kind.name},
    ...shareColumns('wait', 'Waited', (/** @type {number} */ lock) => ns[lock], allLocksNs),
  ];
  const choose = (/** @type {number} */ lock) => address.go({item: String(lock)});
  const table = sortableTable('Locks', columns, rows, address, {idOf: String, chosen, choose});
  const details = lockDetails(session, chosen, ns[chosen]);
  return listAndDetails([...deadlocks, ...table], String(chosen), details);
}

/** @param {Session} session */
function noLocks({profile, isFiltered}) {
  if (!profile.observedWaits) {
    const advice = ['Record without ', code('--mode cpu'), ' to see locks and their holders.'];
    return emptyState('Waits were not recorded', advice);
  }
  const where = isFiltered ? 'in the selection' : 'in this run';
  return emptyState('No contended lock', `No thread was seen waiting for one ${where}.`);
}

/**
 * @param {Session} session
 * @param {number} lock
 * @param {number} lockNs
 */
function lockDetails(session, lock, lockNs) {
  const {selection, lockWaits} = session;
  const {name, kind} = lockWaits.locks[lock];
  const longest = lockWaits.contentions(selection, lock, CONTENTIONS_SHOWN);
  const card = (/** @type {Contention} */ contention) =>
    el(
      'div',
      {class: 'contention'},
      el('b', {'data-value': contention.ns}, formatDuration(contention.ns)),
      el('span', {class: 'muted'}, formatShare(contention.ns, lockNs)),
      facts('pairs', [
        ['Waiter', callPath(session, contention.waiterPath, FRAMES_SHOWN)],
        ['Holder', holderOf(session, contention)],
      ]),
    );
  const restNs = lockNs - sumOf(longest, ({ns}) => ns);
  return [
    el('div', {class: 'heading'}, el('h2', {class: 'symbol'}, cutName(name))),
    !kind.is_exclusive && remark(`On a ${kind.name}, a thread may as well be waiting for work.`),
    !kind.has_address &&
      remark(`Nothing tells one ${kind.name} from another but the waiter's path.`),
    histogram(durationsOf(lockWaits.lengthsNs(selection, lock)), ['wait', 'waits']),
    remark(
      'Lengths of single waits. Those shorter than the time between looks are missed or joined.',
    ),
    ...longest.map(card),
    restNs > 0 && remark(`And ${formatDuration(restNs)} in other call paths.`),
  ];
}

/**
 * @param {Session} session
 * @param {Contention} contention
 */
function holderOf(session, {holderPath, holderThreads}) {
  const {profile} = session;
  if (holderThreads.size === 0) return 'unknown';
  const [first] = holderThreads;
  const who =
    holderThreads.size === 1 ? profile.threadName(first) : plural(holderThreads.size, 'thread');
  const where =
    holderPath.length === 0
      ? 'held too briefly to see where'
      : callPath(session, holderPath, FRAMES_SHOWN);
  return [where, el('div', {class: 'muted'}, who)];
}

/**
 * @param {Session} session
 * @param {Deadlock} deadlock
 */
function deadlockCard(session, {time_ns: timeNs, members}) {
  const {profile} = session;
  const lines = members.map(({thread, stack, lock}, i) => {
    const holder = profile.threadName(members[(i + 1) % members.length].thread);
    const waits = [el('b', {}, profile.threadName(thread)), ' waits for '];
    const where = el('div', {}, callPath(session, profile.pathOf(stack), FRAMES_SHOWN));
    return el('p', {}, waits, code(profile.locks[lock].name), `, held by ${holder}`, where);
  });
  const when = formatDuration(profile.threadStartNs[members[0].thread] + timeNs);
  return el('div', {class: 'deadlock'}, el('h3', {}, `Deadlock at ${when}`), lines);
}
