// A made-up run with something for every view: two phases, recursion, a contended mutex, threads
// starved of a core, sections and timed calls.

import {MS, seededRandom, SyntheticProfile} from './synthetic.js';

export const PRICE = 'shop::Cart<int>::Price(Item const&) const';
const ORDERS = 40;
const WORKER = ['start_thread@libc.so.6', 'serve'];

/** @param {object} [process] Replaces fields of the process. */
export function shopProfile(process = {}) {
  const profile = new SyntheticProfile({program: 'shop', command: ['./shop', '-j2'], ...process});
  const random = seededRandom(7);
  const about = (/** @type {number} */ ms) => Math.round(ms * MS * (0.5 + random()));
  const [main, ...workers] = ['shop', 'worker-0', 'worker-1'].map((name) =>
    profile.addThread(name),
  );
  const logger = profile.addThread('logger');

  profile.beginPhase('load');
  profile.add(main, ['main', 'load', 'parse'], 300 * MS);
  profile.add(main, ['main', 'load', 'read@libc.so.6'], 200 * MS, {wait: 'pipe'});
  profile.add(main, ['main', 'load', 'parse', 'parse', 'libz.so.1+0x40@libz.so.1'], 80 * MS);
  profile.add(main, ['[unsampled]'], 20 * MS);

  profile.beginPhase('serve');
  profile.add(main, ['main', 'pthread_join@libc.so.6'], 2000 * MS, {wait: 'join'});
  profile.add(logger, [WORKER[0], 'flush_log', 'nanosleep@libc.so.6'], 2000 * MS, {wait: 'sleep'});
  workers.forEach((thread, core) => {
    const commit = [...WORKER, 'commit'];
    const lock = {name: 'stock_mutex', holder: workers[1 - core], heldIn: [...commit, 'reindex']};
    const priceNs = Array.from({length: ORDERS}, () => about(16));
    for (const ns of priceNs) {
      profile.add(thread, [...WORKER, PRICE], ns, {core, sections: ['order']});
      profile.add(thread, [...WORKER, PRICE], about(10), {ready: true, sections: ['order']});
      profile.add(thread, [...WORKER, 'parse', 'malloc@libc.so.6'], about(3), {core});
      profile.add(thread, [...commit, 'lock@libc.so.6'], about(12), {wait: 'mutex', lock});
      profile.add(thread, [...commit, 'reindex'], about(7), {core: 1 - core});
    }
    profile.add(thread, ['[incomplete]', 'reindex'], 8 * MS, {core});
    profile.add(thread, ['[unsampled]'], 12 * MS);
    profile.addSectionPasses('order', thread, priceNs);
    profile.addCalls([...commit, 'reindex'], thread, priceNs.slice(0, 10));
  });
  return profile;
}
