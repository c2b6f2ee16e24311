// What one measure weighs in a selection. The names say "ns", be the unit time, bytes or a count.

import {ROOT} from 'page/data/call_tree.js';
import {cacheLast} from 'page/data/collections.js';

/** @import {CallTree} from 'page/data/call_tree.js' */

/**
 * The truth is within these, 19 times in 20.
 * @typedef {{ofWhole: number, ofSelf: Float64Array}} SamplingError
 */

export class Weights {
  /** @type {SamplingError | null} */
  error = null;
  /** Why the page can't tell, if so. Then all weights are 0. */
  whyUnknown = '';

  /**
   * @param {CallTree} tree
   * @param {Float64Array} byStack
   * @param {() => Float64Array} byThread The kernel's figures, if it has any.
   */
  constructor(tree, byStack, byThread) {
    this.byStack = byStack;
    this.byThread = cacheLast(byThread);
    this.byNode = tree.times(byStack);
    this.byFunction = tree.byFunction(this.byNode);
    this.ns = this.byNode.totalNs[ROOT];
  }
}
