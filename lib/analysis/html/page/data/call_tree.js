// The tree of call paths: stacks that differ only in their addresses are one node.
// Its shape is built once, so that a new selection costs one pass over the nodes.

import {NONE} from 'page/data/format.js';
import {Pairs} from 'page/data/pairs.js';

/** Stands above every stack. A node's parent always has a lower index. */
export const ROOT = 0;

/**
 * @typedef {object} NodeTimes
 * @property {Float64Array} selfNs
 * @property {Float64Array} totalNs
 */

export class CallTree {
  /**
   * @param {number[]} stackParents
   * @param {number[]} stackFunctions NONE makes a stack part of its parent's node.
   * @param {number} functionCount
   */
  constructor(stackParents, stackFunctions, functionCount) {
    this.functionCount = functionCount;
    this.nodeOfStack = new Int32Array(stackParents.length);
    const nodes = new Pairs(stackParents.length + 1);
    nodes.numberOf(NONE, NONE);
    for (let stack = 0; stack < stackParents.length; stack++) {
      const parent = stackParents[stack] === NONE ? ROOT : this.nodeOfStack[stackParents[stack]];
      const fn = stackFunctions[stack];
      this.nodeOfStack[stack] = fn === NONE ? parent : nodes.numberOf(parent, fn);
    }
    this.size = nodes.size;
    this.parent = nodes.first;
    this.fn = nodes.second;

    this.firstChild = new Int32Array(this.size).fill(NONE);
    this.nextSibling = new Int32Array(this.size).fill(NONE);
    for (let node = ROOT + 1; node < this.size; node++) {
      this.nextSibling[node] = this.firstChild[this.parent[node]];
      this.firstChild[this.parent[node]] = node;
    }
    this.isOutermost = this.#findOutermost();
  }

  /** Marks the nodes whose function is not above them too, so that recursion counts once. */
  #findOutermost() {
    const isOutermost = new Uint8Array(this.size);
    const timesOpen = new Int32Array(this.functionCount);
    let node = this.firstChild[ROOT];
    while (node !== NONE) {
      isOutermost[node] = timesOpen[this.fn[node]]++ === 0 ? 1 : 0;
      let next = this.firstChild[node];
      for (; next === NONE && node !== ROOT; node = this.parent[node]) {
        timesOpen[this.fn[node]]--;
        next = this.nextSibling[node];
      }
      node = next;
    }
    return isOutermost;
  }

  /** @param {number} node */
  children(node) {
    const children = [];
    for (let child = this.firstChild[node]; child !== NONE; child = this.nextSibling[child]) {
      children.push(child);
    }
    return children;
  }

  /**
   * The functions from the outermost frame down to a node.
   * @param {number} node
   */
  path(node) {
    const functions = [];
    for (; node !== ROOT; node = this.parent[node]) functions.push(this.fn[node]);
    return functions.reverse();
  }

  /**
   * Marks the nodes that have a matching function anywhere on their path.
   * @param {(fn: number) => boolean} matches
   */
  nodesUnder(matches) {
    const under = new Uint8Array(this.size);
    for (let node = ROOT + 1; node < this.size; node++) {
      if (under[this.parent[node]] || matches(this.fn[node])) under[node] = 1;
    }
    return under;
  }

  /**
   * @param {ArrayLike<number>} nsByStack
   * @returns {NodeTimes}
   */
  times(nsByStack) {
    const selfNs = new Float64Array(this.size);
    for (let stack = 0; stack < nsByStack.length; stack++) {
      selfNs[this.nodeOfStack[stack]] += nsByStack[stack];
    }
    const totalNs = selfNs.slice();
    for (let node = this.size - 1; node > ROOT; node--) totalNs[this.parent[node]] += totalNs[node];
    return {selfNs, totalNs};
  }

  /**
   * Self and total time for each function.
   * @param {NodeTimes} times
   */
  byFunction(times) {
    const selfNs = new Float64Array(this.functionCount);
    const totalNs = new Float64Array(this.functionCount);
    for (let node = ROOT + 1; node < this.size; node++) {
      selfNs[this.fn[node]] += times.selfNs[node];
      if (this.isOutermost[node]) totalNs[this.fn[node]] += times.totalNs[node];
    }
    return {selfNs, totalNs};
  }

  /**
   * A function's time by the caller of its outermost call, and by the callee of its innermost, as
   * in `sampler callers`. So each adds up to its total, with `rootNs` and its self time.
   * @param {number} fn
   * @param {NodeTimes} times
   */
  neighbours(fn, {selfNs, totalNs}) {
    const callerNs = new Float64Array(this.functionCount);
    const calleeNs = new Float64Array(this.functionCount);
    const calleeOfNode = new Int32Array(this.size).fill(NONE);
    let rootNs = 0;
    let isRecursive = false;
    for (let node = ROOT + 1; node < this.size; node++) {
      const parent = this.parent[node];
      if (this.fn[node] !== fn) {
        calleeOfNode[node] = this.fn[parent] === fn ? this.fn[node] : calleeOfNode[parent];
        if (calleeOfNode[node] !== NONE) calleeNs[calleeOfNode[node]] += selfNs[node];
      } else if (!this.isOutermost[node]) {
        isRecursive ||= totalNs[node] > 0;
      } else if (parent === ROOT) {
        rootNs += totalNs[node];
      } else {
        callerNs[this.fn[parent]] += totalNs[node];
      }
    }
    return {callerNs, calleeNs, rootNs, isRecursive};
  }
}
