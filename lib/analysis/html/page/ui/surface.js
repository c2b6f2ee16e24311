// A drawing that may be far taller than the window: only the part in view has pixels.

import {el} from 'page/ui/dom.js';

const FONT_PX = 12;
const TEXT_INSET_PX = 4;
const SHORTEST_LABEL = 3;
const LIGHT_FROM_LUMA = 132;

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {string} hex Such as "#1565c0". */
export function channelsOf(hex) {
  return (hex.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16));
}

export class Surface {
  /**
   * @param {import('page/ui/dom.js').Props} props Of the scrolling element.
   * @param {() => void} draw Called when the size or the part in view has changed.
   */
  constructor(props, draw) {
    this.canvas = el('canvas');
    this.sheet = el('div', {class: 'sheet'}, this.canvas);
    this.element = el('div', {...props, class: `surface ${props.class}`, scroll: draw}, this.sheet);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.width = 0;
    this.top = 0;
    this.bottom = 0;
    /** @type {Map<string, string>} */
    this.colours = new Map();
    new ResizeObserver(draw).observe(this.element);
  }

  /** @param {number} height */
  setHeight(height) {
    this.sheet.style.height = `${height}px`;
  }

  /** Starts a new picture, in which `pen` takes coordinates of the whole drawing. */
  clear() {
    const {clientWidth, clientHeight, scrollTop} = this.element;
    this.width = clientWidth;
    this.top = scrollTop;
    this.bottom = scrollTop + clientHeight;
    this.canvas.width = Math.round(clientWidth * devicePixelRatio);
    this.canvas.height = Math.round(clientHeight * devicePixelRatio);
    this.canvas.style.width = `${clientWidth}px`;
    this.canvas.style.height = `${clientHeight}px`;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.translate(0, -Math.round(scrollTop));
    this.pen.font = `${FONT_PX}px ${getComputedStyle(document.body).fontFamily}`;
    this.pen.textBaseline = 'middle';
    this.colours.clear();
  }

  /** @param {string} property Of the theme, such as "--running". */
  colour(property) {
    if (!this.colours.has(property)) {
      this.colours.set(property, getComputedStyle(document.body).getPropertyValue(property));
    }
    return this.colours.get(property) ?? '';
  }

  /**
   * The theme's colour for text on a background.
   * @param {string} background A property of the theme.
   */
  textOn(background) {
    const [red, green, blue] = channelsOf(this.colour(background));
    const isLight = 0.299 * red + 0.587 * green + 0.114 * blue > LIGHT_FROM_LUMA;
    return isLight ? '--on-light' : '--on-dark';
  }

  /**
   * @param {string} colour A property of the theme.
   * @param {Box} box
   */
  box(colour, {x, y, width, height}) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  /**
   * @param {string} colour A property of the theme.
   * @param {{x: number, y: number}[]} points
   * @param {number} width
   */
  line(colour, points, width) {
    this.pen.strokeStyle = this.colour(colour);
    this.pen.lineWidth = width;
    this.pen.beginPath();
    for (const {x, y} of points) this.pen.lineTo(x, y);
    this.pen.stroke();
  }

  /**
   * Copies an image that is in the screen's pixels.
   * @param {ImageData} image
   * @param {number} x
   * @param {number} y
   */
  putImage(image, x, y) {
    const corner = this.pen.getTransform().transformPoint({x, y});
    this.pen.putImageData(image, Math.round(corner.x), Math.round(corner.y));
  }

  /**
   * Writes a short text at the right end of a box.
   * @param {string} text
   * @param {string} colour A property of the theme.
   * @param {Box} box
   */
  labelRight(text, colour, box) {
    const width = this.pen.measureText(text).width + 3 * TEXT_INSET_PX;
    this.label(text, colour, {...box, x: box.x + box.width - width, width});
  }

  /**
   * @param {string} text
   * @param {number} width Of a label's box.
   */
  fits(text, width) {
    return this.pen.measureText(text).width <= width - 2 * TEXT_INSET_PX;
  }

  /**
   * Writes as much of a text as fits in a box.
   * @param {string} text
   * @param {string} colour A property of the theme.
   * @param {Box} box
   * @param {boolean} keepsEnd Its start gives way.
   */
  label(text, colour, {x, y, width, height}, keepsEnd = false) {
    const room = width - 2 * TEXT_INSET_PX;
    if (room <= 0) return;
    let shown = text;
    let length = text.length;
    for (let needed; (needed = this.pen.measureText(shown).width) > room;) {
      length = Math.min(length - 1, Math.floor((length * room) / needed));
      if (length < SHORTEST_LABEL) return;
      shown = keepsEnd ? `…${text.slice(-length)}` : `${text.slice(0, length)}…`;
    }
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(shown, x + TEXT_INSET_PX, y + height / 2 + 1);
  }

  /**
   * Where an event happened in the whole drawing.
   * @param {MouseEvent} event
   */
  pointOf(event) {
    const {left, top} = this.sheet.getBoundingClientRect();
    return {x: event.clientX - left, y: event.clientY - top};
  }

  /**
   * Scrolls as little as brings a band into view.
   * @param {number} y
   * @param {number} height
   */
  reveal(y, height) {
    const {scrollTop, clientHeight} = this.element;
    this.element.scrollTop = Math.min(y, Math.max(scrollTop, y + height - clientHeight));
  }
}
