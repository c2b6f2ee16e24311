// The call tree as a flame graph sees it, from the top or inverted. Children are found only when
// asked for, so frames too narrow to draw cost nothing.

import {ROOT} from 'page/data/call_tree.js';
import {NONE} from 'page/data/format.js';

/** @import {CallTree, NodeTimes} from 'page/data/call_tree.js' */

/**
 * @typedef {object} FlameNode
 * @property {number} fn NONE for the root.
 * @property {number} ns Gives the width.
 * @property {number} otherNs A second measure: the CPU part of wall time, or a diff's other side.
 * @property {() => FlameNode[]} children The same objects each time, in no particular order.
 */

/** @typedef {{tree: CallTree, times: NodeTimes, other: NodeTimes}} Source */

/** Stands above the functions that it calls. */
class TopDownNode {
  /** @type {TopDownNode[] | undefined} */
  #children;

  /**
   * @param {Source} source
   * @param {number} node
   */
  constructor(source, node) {
    this.source = source;
    this.node = node;
    this.fn = source.tree.fn[node];
    this.ns = source.times.totalNs[node];
    this.otherNs = source.other.totalNs[node];
  }

  children() {
    const {source, node} = this;
    return (this.#children ??= source.tree.children(node).map((n) => new TopDownNode(source, n)));
  }
}

/** Stands above its callers. It holds the stacks that end alike, as far as it is from the top. */
class InvertedNode {
  ns = 0;
  otherNs = 0;
  /** @type {number[]} For each stack, its innermost node in the call tree. */
  #leaves = [];
  /** @type {number[]} For each stack, the caller of this frame. */
  #callers = [];
  /** @type {InvertedNode[] | undefined} */
  #children;

  /**
   * @param {Source} source
   * @param {number} fn
   */
  constructor(source, fn) {
    this.source = source;
    this.fn = fn;
  }

  /**
   * @param {number} leaf
   * @param {number} caller
   */
  addStack(leaf, caller) {
    this.#leaves.push(leaf);
    this.#callers.push(caller);
    this.ns += this.source.times.selfNs[leaf];
    this.otherNs += this.source.other.selfNs[leaf];
  }

  children() {
    if (this.#children) return this.#children;
    const {tree} = this.source;
    /** @type {Map<number, InvertedNode>} */
    const byFunction = new Map();
    this.#callers.forEach((caller, i) => {
      if (caller === ROOT) return;
      const fn = tree.fn[caller];
      if (!byFunction.has(fn)) byFunction.set(fn, new InvertedNode(this.source, fn));
      byFunction.get(fn)?.addStack(this.#leaves[i], tree.parent[caller]);
    });
    return (this.#children = [...byFunction.values()]);
  }
}

/**
 * @param {Source} source
 * @param {string} direction "up" starts from the functions where the time was spent.
 * @returns {FlameNode}
 */
export function flameRoot(source, direction) {
  if (direction !== 'up') return new TopDownNode(source, ROOT);
  const root = new InvertedNode(source, NONE);
  for (let node = ROOT; node < source.tree.size; node++) {
    if (source.times.selfNs[node] > 0 || source.other.selfNs[node] > 0) root.addStack(node, node);
  }
  return root;
}
