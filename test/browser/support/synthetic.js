// Builds profiles in the format of docs/format.md, sample by sample.

import {createHash} from 'node:crypto';

export const MS = 1e6;
const SAMPLE_PERIOD_NS = 4 * MS;
const NONE = -1;

/**
 * A repeatable source of numbers from 0 to below 1 (Park and Miller's).
 * @param {number} seed
 */
export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/**
 * The same in every profile, as for one binary. What is only inlined has none.
 * @param {string} name
 * @param {string} [kind]
 */
function offsetOf(name, kind) {
  if (kind === 'inline ') return 0;
  return createHash('sha1').update(`${kind}${name}`).digest().readUInt32LE();
}

/** A table that holds each entry once. */
class Table {
  /** @type {any[]} */
  entries = [];
  #indexOfKey = new Map();

  /** @param {object} entry */
  indexOf(entry) {
    const key = JSON.stringify(entry);
    if (!this.#indexOfKey.has(key)) this.#indexOfKey.set(key, this.entries.push(entry) - 1);
    return this.#indexOfKey.get(key);
  }
}

/**
 * @param {any[]} rows
 * @param {string[]} keys
 */
export function columnsOf(rows, keys) {
  return Object.fromEntries(keys.map((key) => [key, rows.map((row) => row[key])]));
}

/**
 * @typedef {object} SampleOptions
 * @property {boolean} [ready]
 * @property {string} [wait] The reason, which makes the sample a blocked one.
 * @property {{name: string, holder: number, heldIn?: string[]}} [lock]
 * @property {number} [core]
 * @property {string[]} [sections]
 */

export class SyntheticProfile {
  #tables = Object.fromEntries(
    'modules functions files locations stacks waits locks sections section_sets probes'
      .split(' ')
      .map((name) => [name, new Table()]),
  );
  /** @type {Record<string, any[]>} */
  #lists = {threads: [], phases: [], samples: [], section_totals: [], call_totals: [], calls: []};
  /** @type {number[]} Where each thread's next sample starts. */
  #nowNs = [];

  /** @param {object} [process] Replaces fields of the process. */
  constructor(process = {}) {
    this.process = {
      ...{pid: 100, parent_pid: 1, program: 'app', command: ['./app'], host: 'box', run: 'r'},
      ...{start_unix_us: 1.7e15, cores: 2, ended_by: 'exit', engine: 'cpu-timer'},
      ...{requested_hz: 250, rate_hz: 250, wait_hz: 100},
      ...process,
    };
    /** @type {object[]} */
    this.deadlocks = [];
    this.beginPhase('');
  }

  get #endNs() {
    return Math.max(0, ...this.#nowNs);
  }

  get #phase() {
    return this.#lists.phases.length - 1;
  }

  /** @param {string} name Of the next phase, or of this one if it is still empty. */
  beginPhase(name) {
    const {phases} = this.#lists;
    if (phases.at(-1)?.start_ns === this.#endNs) phases.pop();
    phases.push({process: 0, number: phases.length + 1, name, start_ns: this.#endNs});
    this.#nowNs.fill(this.#endNs);
  }

  /** @param {string} name */
  addThread(name) {
    const {threads} = this.#lists;
    this.#nowNs.push(0);
    return threads.push({process: 0, tid: this.process.pid + threads.length, name}) - 1;
  }

  /**
   * @param {string} frame "name", "name@module" or either with "#file:line"; or "[unsampled]".
   *   After "inline " it was inlined. Namesakes are told apart by "static " before one of them.
   * @param {number} parent
   */
  stackBelow(frame, parent) {
    const {modules, functions, files, locations, stacks} = this.#tables;
    const [, kind, name, library, path, line = 0] =
      frame.match(/^(inline |static )?(.*?)(?:@(\S+?))?(?:#(.*):(\d+))?$/s) ?? [];
    const entry = {name: library ?? 'app', path: '', build_id: '', is_program: !library};
    const module = name.startsWith('[') ? NONE : modules.indexOf(entry);
    const fn = functions.indexOf({name, module, named: !name.includes('+0x'), kind});
    const file = path ? files.indexOf({path}) : NONE;
    const inlined = Number(kind === 'inline ');
    const location = locations.indexOf({function: fn, offset: +line, file, line: +line, inlined});
    return stacks.indexOf({parent, location});
  }

  /** @param {string[]} frames Outermost first. */
  stackOf(frames) {
    return frames.reduce((parent, frame) => this.stackBelow(frame, parent), NONE);
  }

  /**
   * Adds a sample right after the thread's last one.
   * @param {number} thread
   * @param {string[] | number} frames Or a stack.
   * @param {number} ns
   * @param {SampleOptions} [options]
   */
  add(thread, frames, ns, {ready, wait, lock, core = 0, sections} = {}) {
    const tables = this.#tables;
    const state = wait ? 2 : Number(Boolean(ready));
    const isUnsampled = Array.isArray(frames) && frames[0] === '[unsampled]';
    const holder = lock && {
      lock: tables.locks.indexOf({name: lock.name}),
      holder_thread: lock.holder,
      holder_stack: lock.heldIn && this.stackOf(lock.heldIn),
    };
    const set = sections?.map((name) => tables.sections.indexOf({name}));
    this.#lists.samples.push({
      thread,
      state,
      phase: this.#phase,
      stack: Array.isArray(frames) ? this.stackOf(frames) : frames,
      time_ns: this.#nowNs[thread],
      duration_ns: Math.round(ns),
      count: isUnsampled ? 0 : Math.ceil(ns / SAMPLE_PERIOD_NS),
      core: state === 0 && !isUnsampled ? core : NONE,
      wait: wait ? tables.waits.indexOf({reason: wait, ...holder}) : NONE,
      section_set: set ? tables.section_sets.indexOf(set) : NONE,
    });
    this.#nowNs[thread] += Math.round(ns);
  }

  /**
   * @param {string} name
   * @param {number} thread
   * @param {number[]} lengthsNs
   */
  addSectionPasses(name, thread, lengthsNs) {
    const section = this.#tables.sections.indexOf({name});
    this.#lists.section_totals.push({section, ...this.#totalsOf(thread, lengthsNs)});
  }

  /**
   * Adds timed calls, one after the other from the phase's start, and keeps them all.
   * @param {string[]} frames The last is the function called.
   * @param {number} thread
   * @param {number[]} lengthsNs
   */
  addCalls(frames, thread, lengthsNs) {
    const probe = this.#tables.probes.indexOf({name: frames.at(-1), timed: true});
    this.#lists.call_totals.push({probe, ...this.#totalsOf(thread, lengthsNs)});
    const call = {probe, thread, phase: this.#phase, stack: this.stackOf(frames), core: 0};
    let startNs = this.#lists.phases[this.#phase].start_ns;
    for (const ns of lengthsNs) {
      this.#lists.calls.push({...call, time_ns: startNs, duration_ns: ns, kept_as: 'first'});
      startNs += ns;
    }
  }

  /**
   * @param {number} thread
   * @param {number[]} lengthsNs
   */
  #totalsOf(thread, lengthsNs) {
    const lows = lengthsNs.map((ns) => 2 ** Math.floor(Math.log2(ns))).sort((a, b) => a - b);
    const durations = {
      total_ns: lengthsNs.reduce((a, b) => a + b),
      min_ns: Math.min(...lengthsNs),
      max_ns: Math.max(...lengthsNs),
      histogram: [...new Set(lows)].map((low) => [
        low,
        2 * low,
        lows.filter((l) => l === low).length,
      ]),
    };
    return {thread, phase: this.#phase, count: lengthsNs.length, durations};
  }

  #threadTotals() {
    const times = {user_ns: 0, system_ns: 0, ready_ns: 0, blocked_ns: 0};
    const events = {voluntary_switches: 0, involuntary_switches: 0, migrations: 0};
    const zeros = {...times, ...events, minor_faults: 0, major_faults: 0};
    const totals = new Map();
    for (const {thread, phase, state, duration_ns: ns} of this.#lists.samples) {
      const key = `${thread} ${phase}`;
      if (!totals.has(key)) totals.set(key, {thread, phase, ...zeros});
      totals.get(key)[['user_ns', 'ready_ns', 'blocked_ns'][state]] += ns;
    }
    return [...totals.values()];
  }

  /** @returns {any} */
  toJSON() {
    const {threads, phases, samples} = this.#lists;
    const {locations, stacks, functions} = this.#tables;
    const closed = phases.map((phase, i) => {
      const endNs = phases[i + 1]?.start_ns ?? this.#endNs;
      const costs = {sampler_cpu_ns: 0, lost_samples: 0, peak_memory_bytes: 2 ** 25};
      return {...phase, ...costs, end_ns: endNs, wall_ns: endNs - phase.start_ns};
    });
    const sampleKeys = 'thread phase stack state time_ns duration_ns count core wait section_set';
    return {
      ...{format: 'sampler-profile', version: 1, generator: 'test', processes: [this.process]},
      ...Object.fromEntries(Object.entries(this.#tables).map(([key, t]) => [key, t.entries])),
      ...this.#lists,
      phases: closed,
      threads: threads.map((thread) => ({...thread, start_ns: 0, end_ns: this.#endNs})),
      thread_totals: this.#threadTotals(),
      functions: functions.entries.map(({kind, ...fn}) => ({
        ...fn,
        offset: offsetOf(fn.name, kind),
      })),
      locations: columnsOf(locations.entries, ['function', 'offset', 'file', 'line', 'inlined']),
      stacks: columnsOf(stacks.entries, ['parent', 'location']),
      samples: columnsOf(samples, sampleKeys.split(' ')),
      deadlocks: this.deadlocks,
    };
  }
}
