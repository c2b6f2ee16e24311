// A flame graph that can be zoomed, searched and walked by keyboard. Its owner gives the frames
// their meaning: labels, colours and tooltips.

import {cacheLast} from 'page/data/collections.js';
import {follow, layOut, pathTo} from 'page/flame/layout.js';
import {choice} from 'page/ui/controls.js';
import {isScoped} from 'page/ui/names.js';
import {Surface} from 'page/ui/surface.js';
import {hideTooltip, showTooltip} from 'page/ui/tooltip.js';

/** @import {Frame} from 'page/flame/layout.js' */
/** @import {FlameNode} from 'page/flame/nodes.js' */

const ROW_PX = 20;
const STRIPE_PX = 3;
const LABELLED_FROM_PX = 28;
const ALPHA_ABOVE_ZOOM = 0.45;
/** Frames that stay in view above the one zoomed to. */
const CONTEXT_ROWS = 2;

/** @type {import('page/ui/frame.js').KeyHelp} */
export const FLAME_KEYS = [
  ['', 'In the flame graph'],
  ['← ↑ ↓ →', 'Move between frames'],
  ['Enter', 'Zoom to the frame'],
  ['Esc', 'Zoom out'],
];

/**
 * @typedef {object} Picture
 * @property {FlameNode} root
 * @property {string} zoom
 * @property {boolean[] | null} found For each function, whether the search matches it.
 * @property {(node: FlameNode) => string} labelOf
 * @property {(node: FlameNode) => string} colourOf A property of the theme.
 * @property {(node: FlameNode) => number} [stripeOf] The share of the frame to underline.
 * @property {(frame: Frame) => import('page/ui/dom.js').Content} describe
 */

/**
 * @param {string} current
 * @param {(change: {direction: string, zoom: string}) => void} go
 */
export function directionChoice(current, go) {
  const directions = {down: 'Top-down', up: 'Inverted'};
  return choice('Direction', directions, current, (direction) => go({direction, zoom: ''}));
}

export class FlameGraph {
  /** @type {Picture | undefined} */
  #picture;
  /** @type {Frame[][]} */
  #rows = [];
  /** @type {string | null} The path of the frame that the keyboard is on. */
  #cursor = null;
  #layOut = cacheLast(
    (/** @type {FlameNode} */ root, /** @type {string} */ zoom, /** @type {number} */ width) =>
      layOut(follow(root, zoom), width),
  );

  /**
   * @param {(path: string) => void} zoomTo
   * @param {Record<string, (fn: number) => void>} [actionOfKey] More keys, for the cursor's frame.
   */
  constructor(zoomTo, actionOfKey = {}) {
    this.zoomTo = zoomTo;
    this.actionOfKey = actionOfKey;
    const props = {
      class: 'flame',
      tabindex: 0,
      role: 'application',
      'aria-label': 'Flame graph',
      'data-key': 'flame graph',
      keydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
      blur: hideTooltip,
    };
    this.surface = new Surface(props, () => this.#draw());
    this.element = this.surface.element;
    const {sheet} = this.surface;
    sheet.addEventListener('pointermove', (event) => this.#onMove(event));
    sheet.addEventListener('pointerleave', hideTooltip);
    sheet.addEventListener('click', (event) => {
      const frame = this.#frameAt(event);
      this.#cursor = null;
      if (frame) zoomTo(pathTo(frame));
    });
  }

  /**
   * Call it once the element is in the page.
   * @param {Picture} picture
   */
  show(picture) {
    const hasMoved = picture.zoom !== this.#picture?.zoom;
    this.#picture = picture;
    this.#draw();
    if (!hasMoved) return;
    const depth = follow(picture.root, picture.zoom).length - 1;
    this.element.scrollTop = (depth - CONTEXT_ROWS) * ROW_PX;
  }

  #draw() {
    const {surface} = this;
    const picture = this.#picture;
    if (!picture || !this.element.isConnected) return;
    this.#rows = this.#layOut(picture.root, picture.zoom, this.element.clientWidth);
    surface.setHeight(this.#rows.length * ROW_PX);
    surface.clear();
    const zoomDepth = follow(picture.root, picture.zoom).length - 1;
    const inView = this.#rows.slice(surface.top / ROW_PX, Math.ceil(surface.bottom / ROW_PX));
    for (const frame of inView.flat()) this.#drawFrame(picture, frame, frame.depth < zoomDepth);

    const cursor = this.#cursorFrame();
    if (!cursor) return;
    surface.pen.strokeStyle = surface.colour('--text');
    surface.pen.lineWidth = 2;
    surface.pen.strokeRect(cursor.x + 1, cursor.depth * ROW_PX + 1, cursor.width - 2, ROW_PX - 3);
  }

  /**
   * @param {Picture} picture
   * @param {Frame} frame
   * @param {boolean} isAboveZoom
   */
  #drawFrame({found, labelOf, colourOf, stripeOf}, {node, depth, x, width}, isAboveZoom) {
    const {surface} = this;
    const left = Math.round(x);
    const span = Math.round(x + width) - left;
    const box = {x: left, y: depth * ROW_PX, width: Math.max(span - 1, 1), height: ROW_PX - 1};
    const searched = found?.[node.fn] ? '--found' : '--frame-none';
    const colour = found ? searched : colourOf(node);

    surface.pen.globalAlpha = isAboveZoom ? ALPHA_ABOVE_ZOOM : 1;
    surface.box(colour, box);
    if (stripeOf) {
      const y = box.y + box.height - STRIPE_PX;
      surface.box('--running', {...box, y, width: box.width * stripeOf(node), height: STRIPE_PX});
    }
    surface.pen.globalAlpha = 1;
    if (span < LABELLED_FROM_PX) return;
    const textBox = {...box, height: box.height - (stripeOf ? STRIPE_PX : 0)};
    const label = labelOf(node);
    surface.label(label, isAboveZoom ? '--text' : surface.textOn(colour), textBox, isScoped(label));
  }

  /** @param {MouseEvent} event */
  #frameAt(event) {
    const {x, y} = this.surface.pointOf(event);
    const row = this.#rows[Math.floor(y / ROW_PX)];
    return row?.find((frame) => frame.x <= x && x < frame.x + frame.width);
  }

  #cursorFrame() {
    if (!this.#picture || this.#cursor === null) return undefined;
    const nodes = follow(this.#picture.root, this.#cursor);
    return this.#rows[nodes.length - 1]?.find(({node}) => node === nodes.at(-1));
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const frame = this.#frameAt(event);
    this.surface.sheet.style.cursor = frame ? 'pointer' : '';
    if (frame) showTooltip(event, this.#picture?.describe(frame));
    else hideTooltip();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#picture || event.ctrlKey || event.metaKey || event.altKey) return;
    const zoomDepth = follow(this.#picture.root, this.#picture.zoom).length - 1;
    const frame = this.#cursorFrame() ?? this.#rows[zoomDepth][0];
    const row = this.#rows[frame.depth];
    /** @type {Record<string, Frame | null | undefined>} */
    const neighbours = {
      ArrowUp: frame.parent,
      ArrowDown: this.#rows[frame.depth + 1]?.find(({parent}) => parent === frame),
      ArrowLeft: row[row.indexOf(frame) - 1],
      ArrowRight: row[row.indexOf(frame) + 1],
    };
    if (event.key in neighbours) this.#moveCursor(neighbours[event.key] ?? frame);
    else if (event.key === 'Enter') this.zoomTo(pathTo(frame));
    else if (event.key === 'Escape') this.zoomTo('');
    else if (event.key in this.actionOfKey && frame.parent) {
      this.actionOfKey[event.key](frame.node.fn);
    } else return;
    event.preventDefault();
  }

  /** @param {Frame} frame */
  #moveCursor(frame) {
    this.#cursor = pathTo(frame);
    this.surface.reveal(frame.depth * ROW_PX, ROW_PX);
    this.#draw();
    const {left, top} = this.surface.sheet.getBoundingClientRect();
    const below = {clientX: left + frame.x, clientY: top + (frame.depth + 1 / 2) * ROW_PX};
    showTooltip(below, this.#picture?.describe(frame));
  }
}
