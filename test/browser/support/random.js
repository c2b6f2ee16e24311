// Seeded choices.

import {seededRandom} from './synthetic.js';

/** Small seeds start with small numbers. */
const WARM_UP_DRAWS = 3;

export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.next = seededRandom(seed);
    for (let draw = 0; draw < WARM_UP_DRAWS; draw++) this.next();
  }

  /** @param {number} limit */
  below(limit) {
    return Math.floor(limit * this.next());
  }

  /**
   * As likely in each doubling.
   * @param {number} least
   * @param {number} most
   */
  spread(least, most) {
    return Math.round(least * (most / least) ** this.next());
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability;
  }

  /**
   * @template T
   * @param {T[]} items
   */
  pick(items) {
    return items[this.below(items.length)];
  }
}
