// Draws how long passes, calls or waits took. The axis is logarithmic, as their lengths spread.

import {clamp} from 'page/data/collections.js';
import {countOf, MEDIAN, P99, percentile} from 'page/data/durations.js';
import {facts} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {hideTooltip, showTooltip} from 'page/ui/tooltip.js';
import {
  capitalized,
  formatCount,
  formatDuration,
  formatInstant,
  formatShare,
  plural,
} from 'page/ui/units.js';

/** @import {Durations} from 'page/data/format.js' */

const BARS = 40;
const MOST_TICKS = 9;
/** The axis spans at least this many doublings, so that equal lengths make one narrow bar. */
const FEWEST_DOUBLINGS = 4;

/** @param {number} ns */
const doublings = (ns) => Math.log2(Math.max(ns, 1));

class Axis {
  /** @param {Durations} durations */
  constructor({min_ns: minNs, max_ns: maxNs}) {
    this.span = Math.max(doublings(maxNs) - doublings(minNs), FEWEST_DOUBLINGS);
    this.low = Math.max((doublings(minNs) + doublings(maxNs) - this.span) / 2, 0);
  }

  /** @param {number} ns */
  barAt(ns) {
    return clamp((BARS * (doublings(ns) - this.low)) / this.span, 0, BARS);
  }

  /** @param {number} bar */
  nsAt(bar) {
    return 2 ** (this.low + (this.span * bar) / BARS);
  }

  /** Round lengths: 1, 2, 5, 10 and so on, or only powers of ten if that makes too many. */
  ticksNs() {
    const [lowNs, highNs] = [this.nsAt(1), this.nsAt(BARS - 1)];
    const powers = [];
    for (let power = 1; power <= highNs; power *= 10) powers.push(power);
    const inside = (/** @type {number} */ ns) => lowNs <= ns && ns <= highNs;
    const ticks = powers.flatMap((power) => [power, 2 * power, 5 * power]).filter(inside);
    return ticks.length <= MOST_TICKS ? ticks : powers.filter(inside);
  }
}

/**
 * Shares each bucket among the bars that it overlaps.
 * @param {Durations} durations
 * @param {Axis} axis
 */
function countByBar(durations, axis) {
  const counts = new Array(BARS).fill(0);
  for (const [lowNs, highNs, count] of durations.histogram) {
    const from = axis.barAt(Math.max(lowNs, durations.min_ns));
    const to = axis.barAt(Math.min(highNs, durations.max_ns));
    if (to <= from) {
      counts[Math.min(Math.floor(from), BARS - 1)] += count;
      continue;
    }
    for (let bar = Math.floor(from); bar < to; bar++) {
      counts[bar] += (count * (Math.min(to, bar + 1) - Math.max(from, bar))) / (to - from);
    }
  }
  return counts;
}

/**
 * @param {Durations} durations
 * @param {[one: string, many: string]} noun What was timed.
 */
export function histogram(durations, noun) {
  const total = countOf(durations);
  if (total === 0) return null;
  const axis = new Axis(durations);
  const counts = countByBar(durations, axis);
  const tallest = Math.max(...counts);

  const bars = counts.map((count, bar) => {
    const lengths = `${formatDuration(axis.nsAt(bar))} – ${formatDuration(axis.nsAt(bar + 1))}`;
    const share = `about ${plural(Math.round(count), ...noun)} (${formatShare(count, total)})`;
    return el('div', {
      class: count > 0 && 'filled',
      '--height': `${(100 * count) / tallest}%`,
      pointermove: (event) => showTooltip(event, [el('b', {}, lengths), el('div', {}, share)]),
      pointerleave: hideTooltip,
    });
  });
  const ticks = axis
    .ticksNs()
    .map((ns) =>
      el('span', {'--left': `${(100 * axis.barAt(ns)) / BARS}%`}, formatInstant(ns, ns)),
    );
  const description = `Histogram of the lengths of ${plural(total, ...noun)}`;
  return el(
    'figure',
    {class: 'histogram'},
    facts('figures', [
      [capitalized(noun[1]), formatCount(total)],
      ['Shortest', formatDuration(durations.min_ns)],
      ['Median', formatDuration(percentile(durations, MEDIAN) ?? 0)],
      ['p99', formatDuration(percentile(durations, P99) ?? 0)],
      ['Longest', formatDuration(durations.max_ns)],
    ]),
    el('div', {class: 'bars', role: 'img', 'aria-label': description}, bars),
    el('div', {class: 'ticks'}, ticks),
  );
}
