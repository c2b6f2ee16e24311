// The embedded profile, with absent tables filled in and all processes on one axis of time.

import {Accounts} from 'page/data/accounts.js';
import {Activities} from 'page/data/activities.js';
import {CallTree} from 'page/data/call_tree.js';
import {cacheLast, largest, positionsByGroup} from 'page/data/collections.js';
import {NONE, STATE_COUNT} from 'page/data/format.js';
import {functionsOf} from 'page/data/functions.js';
import {matchFunctions} from 'page/data/matching.js';
import {OwnPaths} from 'page/data/own_paths.js';

/** @import {Blocks, Details, PackedSamples, ProfileJson} from 'page/data/format.js' */

export class Profile {
  /**
   * @param {ProfileJson} json
   * @param {Details} details
   * @param {PackedSamples} samples
   * @param {Blocks} blocks
   */
  constructor(json, details, samples, blocks) {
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
    this.blocks = blocks;

    this.functions = functionsOf(json, details);
    this.stackFunctions = json.stacks.location.map((location) => json.locations.function[location]);
    this.hasInlined = json.locations.inlined?.includes(1) ?? false;
    this.tree = this.#treeFor(false, '[]');

    this.processStartNs = details.process_start_ns;
    this.threadStartNs = json.threads.map((thread) => this.processStartNs[thread.process]);
    this.activities = new Activities(this.waits, samples);
    this.accounts = new Accounts(json, samples);
    this.samples = {...samples, ...timesOf(samples), activity: this.activities.ofRow};
    this.rowsOfState = positionsByGroup(samples.state, STATE_COUNT);
    this.rowsOfThread = positionsByGroup(samples.thread, json.threads.length);

    const spans = json.phases.map((_, phase) => this.phaseSpan(phase));
    this.endNs = largest(spans, (span) => span.toNs)?.toNs ?? 0;
    this.startNs = spans.reduce((ns, span) => Math.min(ns, span.fromNs), this.endNs);
    this.observedWaits = json.processes.some((process) => process.wait_hz > 0);
    this.hasPlacedSamples = samples.isPlaced.includes(1);
    this.hasHeap = details.measures.some((measure) => measure.is_of_blocks);
  }

  /**
   * Decides which inlined functions are frames of `tree`: all, or as on the command line only those
   * in focus. The others count as part of the function that holds them.
   * @param {boolean} all
   * @param {string[]} focus
   */
  showInlined(all, focus) {
    if (this.hasInlined) this.tree = this.#treeFor(all, JSON.stringify(all ? [] : focus));
  }

  #treeFor = cacheLast((/** @type {boolean} */ all, /** @type {string} */ focus) => {
    const inFocus = matchFunctions(this, JSON.parse(focus));
    const {parent, location} = this.stacks;
    const frames = this.stackFunctions.map((fn, stack) => {
      const isInlined = this.locations.inlined?.[location[stack]] && parent[stack] !== NONE;
      return isInlined && !all && !inFocus[fn] ? NONE : fn;
    });
    return new CallTree(parent, frames, this.functions.length);
  });

  /** @returns {OwnPaths} */
  get ownPaths() {
    return this.#ownPathsOf(this.tree);
  }

  #ownPathsOf = cacheLast((/** @type {CallTree} */ tree) => new OwnPaths(tree, this.functions));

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
    return this.#withRank(process, name, tid);
  }

  /** @param {number} index */
  processName(index) {
    const {title, program, pid} = this.processes[index];
    return this.#withRank(index, title || program, pid);
  }

  /**
   * @param {number} process
   * @param {string} name
   * @param {number} id
   */
  #withRank(process, name, id) {
    const {rank} = this.processes[process];
    return `${rank === undefined ? '' : `rank ${rank}: `}${name}${id === 0 ? '' : ` (${id})`}`;
  }

  /** @param {{thread: number, time_ns: number}} call */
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

/** @param {PackedSamples} samples */
function timesOf({gapNs, durationNs, slackNs}) {
  const startNs = new Float64Array(gapNs.length);
  const endNs = new Float64Array(gapNs.length);
  for (let row = 0, ns = 0; row < gapNs.length; row++) {
    startNs[row] = ns += gapNs[row];
    endNs[row] = ns += durationNs[row] + slackNs[row];
  }
  return {startNs, endNs, durationNs: new Float64Array(durationNs)};
}
