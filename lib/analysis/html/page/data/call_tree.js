// The tree of call paths: stacks that differ only in their addresses are one node.
// Its shape is built once, so that a new selection costs one pass over the nodes.

import {NONE} from 'page/data/format.js';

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
    this.parent = [NONE];
    this.fn = [NONE];
    this.firstChild = [NONE];
    this.nextSibling = [NONE];

    /** @type {Map<number, number>} */
    const nodeOfEdge = new Map();
    stackParents.forEach((stackParent, stack) => {
      const parent = stackParent === NONE ? ROOT : this.nodeOfStack[stackParent];
      const edge = parent * functionCount + stackFunctions[stack];
      let node = stackFunctions[stack] === NONE ? parent : nodeOfEdge.get(edge);
      if (node === undefined)
        nodeOfEdge.set(edge, (node = this.#add(parent, stackFunctions[stack])));
      this.nodeOfStack[stack] = node;
    });
    this.size = this.parent.length;
    this.isOutermost = this.#findOutermost();
  }

  /**
   * @param {number} parent
   * @param {number} fn
   */
  #add(parent, fn) {
    const node = this.parent.length;
    this.parent.push(parent);
    this.fn.push(fn);
    this.firstChild.push(NONE);
    this.nextSibling.push(this.firstChild[parent]);
    this.firstChild[parent] = node;
    return node;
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
   * The time that a function spent under each caller, and in each callee.
   * @param {number} fn
   * @param {NodeTimes} times
   */
  neighbours(fn, {totalNs}) {
    const callerNs = new Float64Array(this.functionCount);
    const calleeNs = new Float64Array(this.functionCount);
    for (let node = ROOT + 1; node < this.size; node++) {
      const caller = this.fn[this.parent[node]];
      const callee = this.fn[node];
      if (totalNs[node] === 0 || caller === NONE || (caller !== fn && callee !== fn)) continue;
      if (this.#repeatsOuterCall(node)) continue;
      if (callee === fn) callerNs[caller] += totalNs[node];
      if (caller === fn) calleeNs[callee] += totalNs[node];
    }
    return {callerNs, calleeNs};
  }

  /** @param {number} node */
  #repeatsOuterCall(node) {
    if (this.isOutermost[node]) return false;
    const caller = this.fn[this.parent[node]];
    for (let outer = this.parent[node]; outer !== ROOT; outer = this.parent[outer]) {
      if (this.fn[outer] === this.fn[node] && this.fn[this.parent[outer]] === caller) return true;
    }
    return false;
  }
}
