// The embedded profile, with absent tables filled in and all processes on one axis of time.

import {CallTree} from 'page/data/call_tree.js';
import {cacheLast, largest, positionsByGroup} from 'page/data/collections.js';
import {NONE, RUNNING, STATE_COUNT, UNSAMPLED_FRAME} from 'page/data/format.js';

/** @import {Details, ProfileJson, Samples} from 'page/data/format.js' */

const NS_PER_US = 1000;

export class Profile {
  /**
   * @param {ProfileJson} json
   * @param {Samples} samples
   * @param {Details} details
   */
  constructor(json, samples, details) {
    this.details = details;
    this.processes = json.processes;
    this.phases = json.phases;
    this.threads = json.threads;
    this.files = json.files ?? [];
    this.locations = json.locations;
    this.stacks = json.stacks;
    this.waits = json.waits ?? [];
    this.locks = json.locks ?? [];
    this.deadlocks = json.deadlocks ?? [];
    this.sections = json.sections ?? [];
    this.sectionSets = json.section_sets ?? [];
    this.sectionTotals = json.section_totals ?? [];
    this.probes = json.probes ?? [];
    this.callTotals = json.call_totals ?? [];
    this.calls = json.calls ?? [];
    this.passes = json.passes;
    this.hasAllPasses = json.threads.map(({process}) => !json.processes[process].passes_from_ns);
    this.lockKinds = details.lock_kinds;
    this.holderPaths = details.holder_paths;

    this.functions = json.functions.map(({name, module, named}, fn) => ({
      name,
      named,
      isUnsampled: name === UNSAMPLED_FRAME,
      isSystem: details.is_system[fn],
      clonedFrom: details.cloned_from[fn],
      shortName: details.short_names[fn],
      module: json.modules[module]?.name ?? '',
      origin: details.is_system[fn] ? 'library' : originOf(json.modules[module]),
    }));
    this.stackFunctions = json.stacks.location.map((location) => json.locations.function[location]);
    this.hasInlined = json.locations.inlined?.includes(1) ?? false;
    this.tree = this.#treeFor(false, '[]');

    /** @type {Map<string, number>} */
    const runStartUs = new Map();
    for (const {run, start_unix_us: us} of json.processes) {
      runStartUs.set(run, Math.min(us, runStartUs.get(run) ?? us));
    }
    /** Where each process's time 0 lies on the axis, which starts with its run's first process. */
    this.processStartNs = json.processes.map(
      ({run, start_unix_us: us}) => (us - (runStartUs.get(run) ?? us)) * NS_PER_US,
    );
    this.threadStartNs = json.threads.map((thread) => this.processStartNs[thread.process]);
    this.samples = sampleColumns(samples, this.threadStartNs);
    this.sampleCount = samples.thread.length;
    this.rowsOfState = positionsByGroup(this.samples.state, STATE_COUNT);

    const spans = json.phases.map((_, phase) => this.phaseSpan(phase));
    this.endNs = largest(spans, (span) => span.toNs)?.toNs ?? 0;
    this.startNs = spans.reduce((ns, span) => Math.min(ns, span.fromNs), this.endNs);
    this.observedWaits = json.processes.some((process) => process.wait_hz > 0);
  }

  /**
   * Marks the functions that have one of the names, and the compiler's clones of them.
   * @param {string[]} names
   */
  named(names) {
    return this.functions.map(
      ({name, clonedFrom}) => names.includes(name) || names.includes(clonedFrom || name),
    );
  }

  /**
   * Decides which inlined functions are frames of `tree`: all, or as on the command line only those
   * in focus. The others count as part of the function that holds them.
   * @param {boolean} all
   * @param {string[]} focus
   */
  showInlined(all, focus) {
    if (this.hasInlined) this.tree = this.#treeFor(all, JSON.stringify(focus));
  }

  #treeFor = cacheLast((/** @type {boolean} */ all, /** @type {string} */ focus) => {
    const inFocus = this.named(JSON.parse(focus));
    const {parent, location} = this.stacks;
    const frames = this.stackFunctions.map((fn, stack) => {
      const isInlined = this.locations.inlined?.[location[stack]] && parent[stack] !== NONE;
      return isInlined && !all && !inFocus[fn] ? NONE : fn;
    });
    return new CallTree(parent, frames, this.functions.length);
  });

  /** The samples of user time, or of system time. */
  rowsOfSide = cacheLast((/** @type {number} */ side) =>
    this.rowsOfState[RUNNING].filter((row) => this.samples.side[row] === side),
  );

  /** @param {number} index */
  phaseSpan(index) {
    const phase = this.phases[index];
    const startNs = this.processStartNs[phase.process];
    return {fromNs: startNs + phase.start_ns, toNs: startNs + phase.end_ns};
  }

  /** @param {number} index */
  phaseName(index) {
    const {name, number, last_number: last = number} = this.phases[index];
    return name || (last > number ? `phases ${number}–${last}` : `phase ${number}`);
  }

  /** @param {number} index */
  threadName(index) {
    const {name, tid, process} = this.threads[index];
    const {rank} = this.processes[process];
    return `${rank === undefined ? '' : `rank ${rank}: `}${name}${tid === 0 ? '' : ` (${tid})`}`;
  }

  /** @param {import('page/data/format.js').Call} call */
  callStartNs(call) {
    return this.threadStartNs[call.thread] + call.time_ns;
  }

  /**
   * The functions of a stack, outermost first.
   * @param {number} stack
   */
  pathOf(stack) {
    return stack === NONE ? [] : this.tree.path(this.tree.nodeOfStack[stack]);
  }
}

/** @param {{is_program?: boolean} | undefined} module */
function originOf(module) {
  if (!module) return 'none';
  return module.is_program ? 'program' : 'library';
}

/**
 * @param {Samples} samples
 * @param {number[]} threadStartNs
 */
function sampleColumns(samples, threadStartNs) {
  const {thread, gap_ns: gapNs, duration_ns: durationNs, slack_ns: slackNs} = samples;
  const startNs = new Float64Array(thread.length);
  const endNs = new Float64Array(thread.length);
  for (let row = 0; row < thread.length; row++) {
    const follows = row > 0 && thread[row] === thread[row - 1];
    startNs[row] = (follows ? endNs[row - 1] : threadStartNs[thread[row]]) + gapNs[row];
    endNs[row] = startNs[row] + durationNs[row] + slackNs[row];
  }
  return {
    startNs,
    endNs,
    durationNs: new Float64Array(durationNs),
    state: new Uint8Array(samples.state),
    side: new Int8Array(samples.side),
    count: new Int32Array(samples.count),
    thread: new Int32Array(thread),
    phase: new Int32Array(samples.phase),
    stack: new Int32Array(samples.stack),
    core: new Int32Array(samples.core),
    wait: new Int32Array(samples.wait),
    sectionSet: new Int32Array(samples.section_set),
  };
}
