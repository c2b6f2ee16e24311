// Places the frames of a flame graph.

/** @import {FlameNode} from 'page/flame/nodes.js' */

const NARROWEST_PX = 1;

/**
 * @typedef {object} Frame
 * @property {FlameNode} node
 * @property {Frame | null} parent
 * @property {number} depth
 * @property {number} x
 * @property {number} width
 */

/**
 * The nodes from the root along a path of functions, as far as it exists.
 * @param {FlameNode} root
 * @param {string} path Such as "3.17.4".
 */
export function follow(root, path) {
  const nodes = [root];
  for (const fn of path ? path.split('.').map(Number) : []) {
    const child = nodes[nodes.length - 1].children().find((node) => node.fn === fn);
    if (!child?.ns) break;
    nodes.push(child);
  }
  return nodes;
}

/**
 * The path that `follow` takes to a frame.
 * @param {Frame} frame
 */
export function pathTo(frame) {
  const functions = [];
  for (; frame.parent; frame = frame.parent) functions.push(frame.node.fn);
  return functions.reverse().join('.');
}

/**
 * The frames of each depth, widest siblings first. The last of `zoomed` fills the width, as do those above.
 * @param {FlameNode[]} zoomed
 * @param {number} width
 */
export function layOut(zoomed, width) {
  /** @type {Frame[][]} */
  const rows = [];
  zoomed.forEach((node, depth) => {
    rows.push([{node, depth, parent: rows[depth - 1]?.[0] ?? null, x: 0, width}]);
  });
  const pxPerNs = width / zoomed[zoomed.length - 1].ns;
  for (;;) {
    /** @type {Frame[]} */
    const row = [];
    for (const parent of rows[rows.length - 1]) {
      let x = parent.x;
      const visible = parent.node.children().filter((node) => node.ns * pxPerNs >= NARROWEST_PX);
      for (const node of visible.sort((a, b) => b.ns - a.ns || a.fn - b.fn)) {
        row.push({node, parent, depth: rows.length, x, width: node.ns * pxPerNs});
        x += node.ns * pxPerNs;
      }
    }
    if (row.length === 0) return rows;
    rows.push(row);
  }
}
