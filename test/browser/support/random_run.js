// Random runs of several processes, with all that the filters have a rule for: threads that share
// samples, inlined frames, locks, sections, calls of which few are kept, a heap and a critical path.

import {columnsOf, MS, SyntheticProfile} from './synthetic.js';

/** @import {Random} from './random.js' */

const NONE = -1;
const KIB = 1024;
const START_US = 1.7e15;
const SAMPLES_PER_PHASE = 40;
const CALLS_PER_PHASE = 60;
const BLOCKS = 150;

export const PHASES = ['load', 'serve', 'load'];
export const SECTIONS = ['order', 'audit', 'too_short'];
export const WAITS = ['mutex', 'sleep', 'poll', 'semaphore', 'join'];
export const CORES = 3;
const THREADS = ['worker-1', 'worker-2', 'io-1', 'logger'];
const FRAMES = [
  ...['parse', 'parse.part.0', 'static parse', 'solve', 'inline square', 'malloc@libc.so.6'],
  ...['Cache<int, long>::Find(Key const&)', 'Cache<int, long>::Find(int)', "it's $(odd), too"],
  ...['LWLockAcquire', 'read@libc.so.6'],
];
const ROOTS = [
  ['_start', '__libc_start_main@libc.so.6', 'main'],
  ['start_thread@libc.so.6', 'work'],
  ['[incomplete]', 'solve'],
];

/** @param {Random} random */
function randomFrames(random) {
  return [
    ...random.pick(ROOTS),
    ...Array.from({length: random.below(4)}, () => random.pick(FRAMES)),
  ];
}

/**
 * @param {Random} random
 * @param {number[]} threads
 * @returns {import('./synthetic.js').SampleOptions}
 */
function randomState(random, threads) {
  const sections = random.pick([undefined, ['order'], ['order', 'audit'], ['audit']]);
  if (random.chance(0.5)) return {sections, core: random.below(CORES)};
  if (random.chance(0.3)) return {sections, ready: true};
  const wait = random.chance(0.4) ? 'mutex' : random.pick(WAITS);
  if (wait !== 'mutex') return {sections, wait};
  const heldIn = random.chance(0.8) ? randomFrames(random) : undefined;
  return {
    sections,
    wait,
    lock: {name: random.pick(['stock', 'ledger']), holder: random.pick(threads), heldIn},
  };
}

/**
 * @param {Random} random
 * @param {object} process
 */
function sampledProcess(random, process) {
  const profile = new SyntheticProfile(process);
  const threads = ['app', ...THREADS].map((name) => profile.addThread(name));
  const lengthsNs = () => Array.from({length: CALLS_PER_PHASE}, () => random.spread(500, 3 * MS));
  for (const phase of PHASES) {
    profile.beginPhase(phase);
    for (const thread of threads.slice(0, -1)) {
      for (let sample = 0; sample < SAMPLES_PER_PHASE; sample++) {
        profile.add(
          thread,
          randomFrames(random),
          random.spread(MS, 20 * MS),
          randomState(random, threads),
        );
      }
      profile.add(thread, ['[unsampled]'], random.spread(MS, 50 * MS), {ready: random.chance(0.5)});
      for (const section of SECTIONS) profile.addSectionPasses(section, thread, lengthsNs());
      profile.addCalls(['main', random.pick(['solve', 'parse'])], thread, lengthsNs());
    }
    profile.add(threads[threads.length - 1], ['work', 'nap'], 200 * MS, {wait: 'sleep'});
  }
  return profile.toJSON();
}

/**
 * Moves some of the kernel's time from one thread to another, as when short ones share samples.
 * @param {Random} random
 * @param {any} json
 */
function shareSamples(random, json) {
  for (const giver of json.thread_totals) {
    const taker = random.pick(
      json.thread_totals.filter((/** @type {any} */ row) => row.phase === giver.phase),
    );
    const key = random.pick(['user_ns', 'ready_ns', 'blocked_ns']);
    const ns = json.threads[taker.thread].name === 'logger' ? 0 : random.below(giver[key] / 2);
    giver[key] -= ns;
    taker[key] += ns;
  }
}

/**
 * @param {Random} random
 * @param {any} json
 */
function addSidesAndResolutions(random, json) {
  const {samples} = json;
  json.cpu_modes = [{system: false}, {system: true}];
  samples.cpu_mode = samples.core.map((/** @type {number} */ core) =>
    core === NONE ? NONE : random.pick([NONE, 0, 0, 1]),
  );
  samples.resolution_ns = samples.core.map(() => random.pick([0, 0, 16 * MS]));
  for (const totals of json.thread_totals) {
    totals.system_ns = random.below(totals.user_ns / 2);
    totals.user_ns -= totals.system_ns;
  }
}

/**
 * Keeps only a few of most threads' calls, and the long ones as passes.
 * @param {Random} random
 * @param {any} json
 */
function thinOutCalls(random, json) {
  /** @type {any[]} */
  const calls = json.calls;
  const passes = calls
    .filter((call) => random.chance(call.duration_ns / MS))
    .map((call) =>
      random.chance(0.7) ? {...call, section: NONE} : {...call, probe: NONE, section: 0},
    );
  json.passes = columnsOf(passes, [
    'probe',
    'section',
    'thread',
    'phase',
    'time_ns',
    'duration_ns',
  ]);
  json.calls = calls
    .filter((call) => call.thread === 0 || random.chance(0.2))
    .map((call) => ({
      ...call,
      stack: random.pick(json.samples.stack),
      core: random.below(CORES),
      kept_as: random.pick(['first', 'sampled', 'sampled', 'slowest']),
    }));
}

/**
 * The samples that have a place in time, as rows.
 * @param {any} json
 * @returns {any[]}
 */
function placedSamples({samples}) {
  const rowAt = (/** @type {number} */ row) =>
    Object.fromEntries(Object.keys(samples).map((key) => [key, samples[key][row]]));
  const rows = [...samples.thread.keys()].map(rowAt);
  return rows.filter(({count}) => count > 0);
}

/**
 * @param {Random} random
 * @param {any} json
 */
function addHeap(random, json) {
  json.processes[0].heap_every_bytes = 64 * KIB;
  const running = placedSamples(json).filter(({core}) => core !== NONE);
  const blocks = Array.from({length: BLOCKS}, () => {
    const sample = random.pick(running);
    const bornNs = sample.time_ns + random.below(sample.duration_ns);
    const size = random.spread(16, 1024 * KIB);
    const count = Math.ceil((64 * KIB) / size);
    return {
      ...sample,
      ...{size, count, bytes: size * count, born_ns: bornNs},
      freed_ns: random.chance(0.3) ? 0 : bornNs + random.spread(1000, 900 * MS),
      held_over: Number(random.chance(0.1)),
      mapping: Number(random.chance(0.2)),
    };
  });
  const keys =
    'thread phase stack core section_set born_ns freed_ns size bytes count held_over mapping';
  json.heap_blocks = columnsOf(blocks, keys.split(' '));
}

/**
 * @param {Random} random
 * @param {any} json
 */
function addCriticalPath(random, json) {
  // The first three causes are the three states.
  const pieces = placedSamples(json)
    .filter(() => random.chance(0.25))
    .map((sample) => ({...sample, cause: sample.state}));
  const keys =
    'thread phase stack cause time_ns duration_ns resolution_ns count core wait section_set';
  json.critical_path = columnsOf(pieces, keys.split(' '));
}

/**
 * The profiles of a parent, its child, and the program that the child turns into.
 * @param {Random} random
 * @returns {any[]}
 */
export function randomRun(random) {
  const child = {pid: 200, parent_pid: 100};
  const processes = [
    {pid: 100, program: 'make', start_unix_us: START_US},
    {...child, program: 'sh', start_unix_us: START_US + random.below(500_000), ended_by: 'exec'},
    {...child, program: 'cc', start_unix_us: START_US + 500_000 + random.below(900_000)},
  ];
  return processes.slice(0, 1 + random.below(processes.length)).map((process) => {
    const json = sampledProcess(random, {...process, command: [process.program]});
    for (const change of [
      shareSamples,
      addSidesAndResolutions,
      thinOutCalls,
      addHeap,
      addCriticalPath,
    ]) {
      change(random, json);
    }
    return json;
  });
}
