// The lane of the live heap and of resident memory. A click shows who held the heap at that time.

import {cacheLast, clamp, groupBy, marked} from 'page/data/collections.js';
import {siftedBlocks} from 'page/data/heap.js';
import {deathNs} from 'page/data/heap_moments.js';
import {selecting} from 'page/timeline/range_keys.js';
import {stripe, swatch} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {formatMemory} from 'page/ui/units.js';

/** @import {Sieve} from 'page/data/filters.js' */
/** @import {Profile} from 'page/data/profile.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Ink, Lane} from 'page/timeline/lanes.js' */

const MEMORY_LANE_PX = 60;
const LINE_PX = 1.5;
const SCALE_LABEL_PX = 16;

/** @type {Ink[]} */
export const MEMORY_LEGEND = [
  {name: 'live heap', colour: '--heap'},
  {name: 'resident', colour: '--text', isStripe: true},
];

/** Moments at equal distances, for each of which a level is taken. */
class Moments {
  /**
   * @param {number} firstNs
   * @param {number} stepNs
   * @param {number} count
   */
  constructor(firstNs, stepNs, count) {
    this.firstNs = firstNs;
    this.stepNs = stepNs;
    this.changes = new Float64Array(count + 1);
  }

  /** @param {number} ns */
  #firstFrom(ns) {
    return clamp(Math.ceil((ns - this.firstNs) / this.stepNs), 0, this.changes.length - 1);
  }

  /**
   * @param {number} bytes
   * @param {number} fromNs
   * @param {number} toNs
   */
  hold(bytes, fromNs, toNs) {
    if (fromNs >= toNs) return;
    this.changes[this.#firstFrom(fromNs)] += bytes;
    this.changes[this.#firstFrom(toNs)] -= bytes;
  }

  levels() {
    let level = 0;
    return this.changes.slice(0, -1).map((change) => (level += change));
  }
}

/**
 * The heap under all filters but those of time, and the resident memory of its processes, without
 * the profiler's own.
 * @param {Profile} profile
 * @param {Sieve} sieve
 * @param {ConstructorParameters<typeof Moments>} when
 */
function levelsAt(profile, sieve, ...when) {
  const {blocks, phases, threads, processStartNs} = profile;
  const phasesOf = groupBy(phases, ({process}) => process);
  const endNs = profile.processes.map(
    (_, process) => processStartNs[process] + (phasesOf.get(process)?.at(-1)?.end_ns ?? 0),
  );

  const heap = new Moments(...when);
  const counts = siftedBlocks(profile, sieve);
  for (let row = 0; row < counts.length; row++) {
    if (!counts[row] || blocks.isMapping[row]) continue;
    const lastNs = Math.min(deathNs(blocks, row), endNs[phases[blocks.phase[row]].process]);
    heap.hold(blocks.bytes[row], blocks.startNs[row], lastNs);
  }

  const resident = new Moments(...when);
  for (const process of new Set(marked(sieve.threads).map((thread) => threads[thread].process))) {
    const readings = (phasesOf.get(process) ?? []).flatMap(({memory = []}) => memory);
    const timesNs = [
      ...readings.map(({time_ns: ns}) => processStartNs[process] + ns),
      endNs[process],
    ];
    readings.forEach(({resident_bytes: bytes, profiler_bytes: ownBytes}, i) =>
      resident.hold(Math.max(bytes - ownBytes, 0), timesNs[i], timesNs[i + 1]),
    );
  }
  return {heap: heap.levels(), resident: resident.levels()};
}

/**
 * @param {Session} session
 * @returns {Lane}
 */
export function memoryLane(session) {
  const {profile} = session;
  const levelsOfColumns = cacheLast(levelsAt);
  return {
    label: 'Memory',
    figure: () => '',
    height: MEMORY_LANE_PX,
    rows: () => new Int32Array(),
    inks: [],
    inkOf: () => 0,
    draw({surface, plotWidth, labelsWidth}, {y, height}) {
      const {fromNs, toNs} = session.window;
      const stepNs = (toNs - fromNs) / plotWidth;
      const {heap, resident} = levelsOfColumns(
        profile,
        session.sifted.sieve,
        fromNs + stepNs / 2,
        stepNs,
        plotWidth,
      );
      const most = Math.max(...heap, ...resident, 1);
      const heightOf = (/** @type {number} */ bytes) => ((height - LINE_PX) * bytes) / most;
      heap.forEach((bytes, column) => {
        const tall = heightOf(bytes);
        surface.box('--heap', {
          x: labelsWidth + column,
          y: y + height - tall,
          width: 1,
          height: tall,
        });
      });
      const points = Array.from(resident, (bytes, column) => ({
        x: labelsWidth + column,
        y: y + height - heightOf(bytes),
      }));
      surface.line('--text', points, LINE_PX);
      surface.labelRight(formatMemory(most), '--muted', {
        x: 0,
        y,
        width: labelsWidth,
        height: SCALE_LABEL_PX,
      });
    },
    describe({toNs}) {
      const {heap, resident} = levelsAt(profile, session.sifted.sieve, toNs - 1, 1, 1);
      return [
        el('div', {}, swatch('--heap', el('b', {}, formatMemory(heap[0])), ' live in the heap')),
        resident[0] > 0 &&
          el(
            'div',
            {},
            stripe('--text', `${formatMemory(resident[0])} resident, at the last reading`),
          ),
        el('div', {class: 'muted'}, 'Click to see who held it'),
      ];
    },
    open(range) {
      const showsHolders = ['flame', 'functions'].includes(session.state.view);
      return {
        ...selecting(range),
        phase: [],
        clock: 'live',
        zoom: '',
        ...(!showsHolders && {view: 'flame'}),
      };
    },
  };
}
