// Call paths without the system's frames at either end, as in lib/analysis/views/run/own_paths.cpp.
// Stacks that differ only in those frames share one path.

import {ROOT} from 'page/data/call_tree.js';
import {NONE} from 'page/data/format.js';
import {Pairs} from 'page/data/pairs.js';

/** @import {CallTree} from 'page/data/call_tree.js' */
/** @import {ProfileFunction} from 'page/data/functions.js' */

export class OwnPaths {
  /**
   * @param {CallTree} tree
   * @param {ProfileFunction[]} functions
   */
  constructor(tree, functions) {
    const paths = new Pairs(tree.size);
    /** A path without its last function. */
    this.caller = paths.first;
    /** Its last function. */
    this.fn = paths.second;

    const soFar = new Int32Array(tree.size).fill(NONE);
    const lastOwn = new Int32Array(tree.size).fill(NONE);
    for (let node = ROOT + 1; node < tree.size; node++) {
      const {isSystem, startsProgram} = functions[tree.fn[node]];
      const parent = startsProgram ? ROOT : tree.parent[node];
      const isFirstOwn = !isSystem && lastOwn[parent] === NONE;
      soFar[node] = paths.numberOf(isFirstOwn ? NONE : soFar[parent], tree.fn[node]);
      lastOwn[node] = isSystem ? lastOwn[parent] : soFar[node];
    }
    this.count = paths.size;
    this.ofStack = tree.nodeOfStack.map((node) => {
      // [incomplete] alone would say less than the system's frames below it.
      const hasOwn = lastOwn[node] !== NONE && functions[this.fn[lastOwn[node]]].origin !== 'none';
      return hasOwn ? lastOwn[node] : soFar[node];
    });
  }

  /**
   * Outermost first.
   * @param {number} path
   */
  functionsOf(path) {
    const functions = [];
    for (; path !== NONE; path = this.caller[path]) functions.push(this.fn[path]);
    return functions.reverse();
  }
}
