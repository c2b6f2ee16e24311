// The flame graph of the selection.

import {cacheLast, sumOf} from 'page/data/collections.js';
import {NONE} from 'page/data/format.js';
import {directionChoice, FlameGraph} from 'page/flame/flame_graph.js';
import {follow} from 'page/flame/layout.js';
import {flameRoot} from 'page/flame/nodes.js';
import {button, facts, stripe, swatch} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {switchTo} from 'page/ui/frame.js';
import {cutName, searchMatches} from 'page/ui/names.js';
import {formatShare, plural} from 'page/ui/units.js';
import {functionName, hideIdleLink} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';

/** @import {NodeTimes} from 'page/data/call_tree.js' */
/** @import {Frame} from 'page/flame/layout.js' */
/** @import {FlameNode} from 'page/flame/nodes.js' */
/** @import {Session} from 'page/session.js' */

/** The theme has this many shades for each origin, to tell neighbouring frames apart. */
const SHADES = 3;

export class FlameView {
  #root = cacheLast((/** @type {string} */ direction, /** @type {NodeTimes} */ times) => {
    const {profile, selection, countsWaiting} = this.session;
    const other = countsWaiting ? selection.cpu.byNode : times;
    return flameRoot({tree: profile.tree, times, other}, direction);
  });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.graph = new FlameGraph((zoom) => session.address.go({zoom}), {
      f: (fn) => session.focusOn(fn),
      x: (fn) => session.exclude(fn),
      d: (fn) => this.#showDetails(fn),
    });
  }

  /** @param {HTMLElement} panel */
  render(panel) {
    const {session} = this;
    const {address, state, profile, measured} = session;
    if (measured.ns === 0) {
      fill(panel, nothingSelected(session));
      return;
    }
    const root = this.#root(state.direction, measured.byNode);
    const zoomed = follow(root, state.zoom).at(-1) ?? root;
    const found = searchMatches(
      profile.functions.map((fn) => fn.shortName),
      state.search,
    );
    const toolbar = el(
      'div',
      {class: 'toolbar'},
      directionChoice(state.direction, (change) => address.go(change)),
      zoomed === root
        ? el('span', {class: 'muted'}, 'Click a frame to zoom, focus or exclude')
        : this.#actions(zoomed.fn),
      session.countsWaiting && zoomed === root && hideIdleLink(session),
      el('div', {class: 'legend end'}, found ? this.#searchResult(found) : this.#legend()),
    );
    fill(panel, toolbar, this.graph.element);
    this.graph.show({
      root,
      found,
      zoom: state.zoom,
      labelOf: (node) => this.#labelOf(node),
      colourOf: (node) => this.#colourOf(node),
      stripeOf: session.countsWaiting ? (node) => node.otherNs / node.ns : undefined,
      describe: (frame) => this.#describe(frame),
    });
  }

  /** @param {number} fn */
  #showDetails(fn) {
    this.session.address.go({...switchTo('functions', fn), search: ''});
  }

  /** @param {number} fn */
  #actions(fn) {
    const {session} = this;
    return [
      button('Zoom out', () => session.address.go({zoom: ''})),
      el('code', {class: 'clipped'}, functionName(session, fn)),
      button('Focus', () => session.focusOn(fn), {title: 'Keep only the time under it (f)'}),
      button('Exclude', () => session.exclude(fn), {title: 'Drop the time under it (x)'}),
      button('Details', () => this.#showDetails(fn), {title: 'Callers, callees and source (d)'}),
    ];
  }

  #legend() {
    return [
      swatch('--frame-program-1', 'program'),
      swatch('--frame-library-1', 'libraries'),
      this.session.countsWaiting && stripe('--running', 'share on a CPU'),
    ];
  }

  /** @param {boolean[]} found */
  #searchResult(found) {
    const {profile, measure, measured} = this.session;
    const under = profile.tree.nodesUnder((fn) => found[fn]);
    const ns = sumOf(under.keys(), (node) => under[node] * measured.byNode.selfNs[node]);
    const count = found.filter((isFound, fn) => isFound && measured.byFunction.totalNs[fn]).length;
    const whole = measure.states.length > 0 ? 'time' : 'whole';
    const result = `${plural(count, 'function')}, ${formatShare(ns, measured.ns)} of the ${whole}`;
    return el('output', {}, swatch('--found', count > 0 ? result : 'No function matches'));
  }

  /** @param {FlameNode} node */
  #labelOf({fn, ns}) {
    if (fn === NONE)
      return `${this.session.format(ns)} of ${this.session.measure.title}, summed over the threads`;
    return cutName(this.session.profile.functions[fn].shortName);
  }

  /** @param {FlameNode} node */
  #colourOf({fn}) {
    const origin = this.session.profile.functions[fn]?.origin ?? 'none';
    return origin === 'none' ? '--frame-none' : `--frame-${origin}-${(fn % SHADES) + 1}`;
  }

  /** @param {Frame} frame */
  #describe({node}) {
    const {profile, measured, state} = this.session;
    if (node.fn === NONE) return this.#labelOf(node);
    const time = (/** @type {number} */ ns) =>
      `${this.session.format(ns)} (${formatShare(ns, measured.ns)})`;
    const {name, shortName, module, distinction} = profile.functions[node.fn];
    const selfNs = node.ns - sumOf(node.children(), (child) => child.ns);
    return [
      el('div', {class: 'symbol'}, cutName(shortName)),
      name !== shortName && el('div', {class: 'symbol full-name muted'}, name),
      el('div', {class: 'muted'}, `${module} ${distinction}`),
      facts('pairs', [
        ['This frame', time(node.ns)],
        ['Self', state.direction !== 'up' && time(selfNs)],
        ['On a CPU', this.session.countsWaiting && time(node.otherNs)],
        ['From all callers', time(measured.byFunction.totalNs[node.fn])],
      ]),
    ];
  }
}
