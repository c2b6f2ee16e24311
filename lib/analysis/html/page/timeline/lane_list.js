// The lanes that the address asks for, in its order, with their legend.

import {cacheLast, sumOf} from 'page/data/collections.js';
import {isPath, weigh} from 'page/data/measures.js';
import {
  activityLegend,
  coreLanes,
  poolLanes,
  processLanes,
  threadLanes,
} from 'page/timeline/lanes.js';
import {callLanes, sectionLanes} from 'page/timeline/mark_lanes.js';
import {MEMORY_LEGEND, memoryLane} from 'page/timeline/memory_lane.js';
import {searchMatches} from 'page/ui/names.js';
import {compare} from 'page/ui/table.js';

/** @import {Session} from 'page/session.js' */
/** @import {Ink, Lane} from 'page/timeline/lanes.js' */

/** Lanes of sections, and of calls, above the threads. Any more follow below them. */
const LEADING_MARKS = 2;

export const LANE_ORDERS = {start: 'By start', cost: 'By cost', name: 'By name'};

export class LaneList {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const ofThreads = (/** @type {(session: Session) => Lane[]} */ lanesOf) =>
      cacheLast(() => ({lanes: lanesOf(session), legend: activityLegend(session)}));
    /** @type {Record<string, () => {lanes: Lane[], legend: Ink[]}>} */
    this.kinds = {
      threads: ofThreads(threadLanes),
      pools: ofThreads(poolLanes),
      processes: ofThreads(processLanes),
      cores: cacheLast(() => coreLanes(session)),
    };
    this.memory = session.profile.hasHeap ? [memoryLane(session)] : [];
    this.marks = [sectionLanes(session), callLanes(session)];
  }

  get #kind() {
    const {lanes} = this.session.state;
    return (Object.hasOwn(this.kinds, lanes) ? this.kinds[lanes] : this.kinds.threads)();
  }

  /** A tree and the cores have an order of their own. */
  get canBeOrdered() {
    return !['processes', 'cores'].includes(this.session.state.lanes);
  }

  get lanes() {
    const {state, costMeasure} = this.session;
    return this.#arranged(
      this.#kind.lanes,
      this.canBeOrdered ? state.order : '',
      state.find,
      costMeasure,
    );
  }

  /** @returns {Ink[]} */
  get legend() {
    const {measure, state} = this.session;
    const hasPath = isPath(measure) && state.lanes !== 'cores';
    return [
      ...(hasPath ? [{name: measure.title, colour: '--text', isStripe: true}] : []),
      ...this.#kind.legend,
      ...(this.memory.length > 0 ? MEMORY_LEGEND : []),
    ];
  }

  /** @type {(lanes: Lane[], order: string, find: string, measure: Session['measure']) => Lane[]} */
  #arranged = cacheLast((lanes, order, find, measure) => {
    const sorted = [...lanes];
    if (order === 'name') sorted.sort((a, b) => compare(a.label, b.label));
    if (order === 'cost') {
      // In the whole run, so that lanes stay where they are while the selection changes.
      const byThread = weigh(this.session.everything, measure).byThread();
      const costOf = (/** @type {Lane} */ {threads = []}) => sumOf(threads, (one) => byThread[one]);
      sorted.sort((a, b) => costOf(b) - costOf(a));
    }
    const all = [
      ...this.memory,
      ...this.marks.flatMap((marks) => marks.slice(0, LEADING_MARKS)),
      ...sorted,
      ...this.marks.flatMap((marks) => marks.slice(LEADING_MARKS)),
    ];
    const found = searchMatches(
      all.map(({label}) => label),
      find,
    );
    return all.filter((_, i) => !found || found[i]);
  });
}
