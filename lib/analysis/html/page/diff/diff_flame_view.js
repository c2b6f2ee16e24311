// A differential flame graph: one side gives the widths, and the change gives the colours.

import {CallTree, ROOT} from 'page/data/call_tree.js';
import {cacheLast} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {verdictBadge} from 'page/diff/intervals_view.js';
import {directionChoice, FlameGraph} from 'page/flame/flame_graph.js';
import {flameRoot} from 'page/flame/nodes.js';
import {button, choice, facts, swatch} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {cutName, searchMatches} from 'page/ui/names.js';
import {formatChange, formatterOf, percentOf} from 'page/ui/units.js';

/** @import {DiffAddress} from 'page/diff/diff_page.js' */
/** @import {DiffJson} from 'page/diff/format.js' */
/** @import {FlameNode} from 'page/flame/nodes.js' */

/** A frame gets a stronger colour once its change is each of these percentages of the old run. */
const STEPS = [1, 3, 8];

export class DiffFlameView {
  #root = cacheLast((/** @type {string} */ widths, /** @type {string} */ direction) => {
    const [times, other] = widths === 'old' ? [this.old, this.new] : [this.new, this.old];
    return flameRoot({tree: this.tree, times, other}, direction);
  });

  /**
   * @param {DiffJson} diff
   * @param {DiffAddress} address
   */
  constructor(diff, address) {
    this.diff = diff;
    this.address = address;
    this.tree = new CallTree(diff.paths.parent, diff.paths.function, diff.functions.length);
    this.old = this.tree.times(diff.paths.old_ns);
    this.new = this.tree.times(diff.paths.new_ns);
    this.graph = new FlameGraph((zoom) => address.go({zoom}));
  }

  /** @param {HTMLElement} panel */
  render(panel) {
    const {address, diff} = this;
    const {widths, changes, direction, zoom, search} = address.state;
    const sides = {new: 'New widths', old: 'Old widths'};
    const kinds = {measured: 'As measured', own: 'Without the common factor'};
    const toolbar = el(
      'div',
      {class: 'toolbar'},
      directionChoice(direction, (change) => address.go(change)),
      choice('Widths', sides, widths, (side) => address.go({widths: side})),
      diff.common_ratio !== 1 &&
        choice('Changes', kinds, changes, (kind) => address.go({changes: kind})),
      zoom && button('Zoom out', () => address.go({zoom: ''})),
      legend(),
    );
    fill(panel, toolbar, this.graph.element);
    this.graph.show({
      zoom,
      root: this.#root(widths, direction),
      found: searchMatches(
        diff.functions.map((fn) => fn.short_name),
        search,
      ),
      labelOf: (node) => this.#labelOf(node),
      colourOf: (node) => this.#colourOf(node),
      describe: ({node}) => this.#describe(node),
    });
  }

  /** What a frame's new time is divided by. As measured, the frames add up to the header. */
  get #factor() {
    return this.address.state.changes === 'own' ? this.diff.common_ratio : 1;
  }

  /** @param {FlameNode} node */
  #times({fn, ns, otherNs}) {
    const {whole, per_number: scale} = this.diff;
    if (fn === NONE) return {oldNs: whole.old_cost * scale, newNs: whole.new_cost * scale};
    return this.address.state.widths === 'old'
      ? {oldNs: ns, newNs: otherNs}
      : {oldNs: otherNs, newNs: ns};
  }

  /** @param {FlameNode} node */
  #step(node) {
    const {oldNs, newNs} = this.#times(node);
    const percent = percentOf(newNs / this.#factor - oldNs, this.old.totalNs[ROOT]);
    return Math.sign(percent) * STEPS.filter((step) => Math.abs(percent) >= step).length;
  }

  /**
   * @param {FlameNode} node
   * @param {number} factor
   */
  #changeText(node, factor) {
    if (node.fn === NONE && factor === 1) return this.diff.whole.change_text;
    const {oldNs, newNs} = this.#times(node);
    if (oldNs === 0) return 'new';
    return newNs === 0 ? 'gone' : formatChange(percentOf(newNs / factor - oldNs, oldNs));
  }

  /** @param {FlameNode} node */
  #labelOf(node) {
    const change = this.#changeText(node, this.#factor);
    if (node.fn === NONE)
      return `The mean run  ${change}${this.#factor === 1 ? '' : ' without the common factor'}`;
    const name = cutName(this.diff.functions[node.fn].short_name);
    return this.#step(node) === 0 ? name : `${name}  ${change}`;
  }

  /** @param {FlameNode} node */
  #colourOf(node) {
    return colourOfStep(this.#step(node));
  }

  /** @param {FlameNode} node */
  #describe(node) {
    const {functions, rows, inclusive, common_ratio: commonRatio} = this.diff;
    const format = formatterOf(this.diff.unit);
    const {oldNs, newNs} = this.#times(node);
    const name = functions[node.fn]?.name;
    const row = rows.find((one) => one.kind === 'function' && one.name === name);
    const tested = `${inclusive ? 'Total' : 'Self'}, from all callers`;
    return [
      el('div', {class: 'symbol full-name'}, name ?? 'The mean run'),
      facts('pairs', [
        ['This frame', `${format(oldNs)} → ${format(newNs)}`],
        ['As measured', this.#changeText(node, 1)],
        ['Without the common factor', commonRatio !== 1 && this.#changeText(node, commonRatio)],
        [tested, row && [`${row.change_text} (${row.interval_text}) `, verdictBadge(row)]],
      ]),
    ];
  }
}

/** @param {number} step From -3, much faster, to 3. */
function colourOfStep(step) {
  return step === 0 ? '--frame-none' : `--${step > 0 ? 'slower' : 'faster'}-${Math.abs(step)}`;
}

function legend() {
  const faster = STEPS.map((percent, i) => swatch(colourOfStep(-i - 1), `−${percent}%`)).reverse();
  const slower = STEPS.map((percent, i) => swatch(colourOfStep(i + 1), `+${percent}%`));
  const meaning = el('span', {class: 'muted'}, 'Change, as a share of the run:');
  return el('div', {class: 'legend end'}, meaning, faster, slower);
}
