// The timeline above every view, and what the mouse and the keyboard do to it.

import {clamp} from 'page/data/collections.js';
import {describeLaneAt} from 'page/timeline/describe.js';
import {TimelineDrawing} from 'page/timeline/drawing.js';
import {LANE_ORDERS, LaneList} from 'page/timeline/lane_list.js';
import {describePhase, phaseChangeFor, selectingPhase} from 'page/timeline/phases.js';
import {rangeChangeFor, selecting, showing, zooming} from 'page/timeline/range_keys.js';
import {button, choice, menu, stripe, swatch} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {Surface} from 'page/ui/surface.js';
import {hideTooltip, showTooltip} from 'page/ui/tooltip.js';
import {formatDuration, formatRange} from 'page/ui/units.js';

/** @import {Range} from 'page/data/format.js' */
/** @import {Session, State} from 'page/session.js' */
/** @import {Ink} from 'page/timeline/lanes.js' */

/** A press that moves less than this is a click. */
const DRAG_FROM_PX = 3;
const POINTER_REACH_PX = 1.5;
const WHEEL_PX_PER_DOUBLING = 300;

/** @type {import('page/ui/frame.js').KeyHelp} */
export const TIMELINE_KEYS = [
  ['t', 'Go to the timeline'],
  ['n', 'Find threads and processes by name'],
  ['', 'In the timeline'],
  ['← →', 'Select a range, and move it'],
  ['Shift+← →', 'Resize the range'],
  ['p P', 'Select the next phase, or the one before'],
  ['z + −', 'Zoom to the range, in and out (or Ctrl+wheel)'],
  ['↑ ↓ Enter', 'Show one lane alone'],
  ['Esc', 'Clear the range, then the zoom'],
];

export class Timeline {
  /** @type {number | null} Where the mouse went down. */
  #pressX = null;
  /** @type {number | null} The lane that the keyboard is on. */
  #cursor = null;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.list = new LaneList(session);
    const props = {
      class: 'lanes',
      tabindex: 0,
      role: 'application',
      'aria-label': 'Timeline',
      'data-key': 'timeline',
      keydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
      blur: () => this.#moveCursor(null),
    };
    this.surface = new Surface(props, () => this.#draw());
    this.drawing = new TimelineDrawing(session, this.surface);
    this.rangeBox = el('div', {class: 'range', hidden: true});
    this.surface.sheet.append(this.rangeBox);
    this.finder = el('input', {
      type: 'search',
      placeholder: 'Find by name  n',
      'aria-label': 'Find by name',
      input: () => session.address.amend({find: this.finder.value}),
    });
    // The finder stays in place, so that typing in it is not disturbed.
    this.kindTools = el('div', {class: 'parts'});
    this.rangeTools = el('div', {class: 'parts'});
    const toolbar = el('div', {class: 'toolbar'}, this.kindTools, this.finder, this.rangeTools);
    this.element = el('section', {class: 'timeline'}, toolbar, this.surface.element);

    const {sheet} = this.surface;
    sheet.addEventListener('pointerdown', (event) => this.#onPress(event));
    sheet.addEventListener('pointermove', (event) => this.#onMove(event));
    sheet.addEventListener('pointerup', (event) => this.#onRelease(event));
    sheet.addEventListener('pointercancel', () => (this.#pressX = null));
    sheet.addEventListener('pointerleave', hideTooltip);
    sheet.addEventListener('wheel', (event) => this.#onWheel(event), {passive: false});
  }

  get #lanes() {
    return this.list.lanes;
  }

  update() {
    const {session, list} = this;
    const {address, profile, state, range} = session;
    const hasThreads = profile.threads.filter(({tid}) => tid !== 0).length > 1;
    const kinds = {
      ...(profile.processes.length > 1 && {processes: 'Processes'}),
      ...(hasThreads && {pools: 'Pools'}),
      threads: 'Threads',
      cores: 'Cores',
    };
    fill(
      this.kindTools,
      choice('Lanes', kinds, state.lanes, (lanes) => address.go({lanes})),
      hasThreads &&
        list.canBeOrdered &&
        menu('Order of the lanes', LANE_ORDERS, state.order, (order) => address.go({order})),
    );
    this.finder.hidden = !hasThreads && !state.find;
    if (this.finder.value !== state.find) this.finder.value = state.find;
    fill(
      this.rangeTools,
      el(
        'div',
        {class: 'legend'},
        list.legend.map((ink) => this.#legendEntry(ink)),
      ),
      range
        ? button('Zoom to range', () => address.go(showing(session, range)))
        : el('span', {class: 'muted'}, 'Drag to select a range'),
      state.left !== null && button('Whole run', () => address.go({left: null, right: null})),
    );
    this.#draw();
  }

  /** @param {Ink} ink */
  #legendEntry({name, colour, filter, isStripe}) {
    if (isStripe) return stripe(colour, name);
    if (!filter) return swatch(colour, name);
    const props = {
      'data-key': name,
      'aria-pressed': String(this.#isApplied(filter)),
      title: `Show only: ${name}`,
      click: () => this.#toggle(filter),
    };
    return el('button', props, swatch(colour, name));
  }

  #draw() {
    const cursorLane = this.#lanes[this.#cursor ?? -1];
    this.drawing.draw(
      this.#lanes,
      (lane) => lane === cursorLane || this.#isApplied(lane.filter?.()),
    );
    this.#showRange(this.session.range);
  }

  /** @param {Range | null} range */
  #showRange(range) {
    this.rangeBox.hidden = !range;
    if (!range) return;
    const {labelsWidth} = this.drawing;
    const from = this.drawing.xOf(range.fromNs) - labelsWidth;
    const to = this.drawing.xOf(range.toNs) - labelsWidth;
    const after = this.surface.width - labelsWidth - to;
    this.rangeBox.style.left = `${labelsWidth}px`;
    this.rangeBox.style.borderWidth = `0 ${after}px 0 ${from}px`;
  }

  /** @param {Partial<State> | undefined} filter */
  #isApplied(filter) {
    const {address} = this.session;
    return filter !== undefined && address.href(filter) === address.href({});
  }

  /** @param {Partial<State> | undefined} filter */
  #toggle(filter) {
    if (!filter) return;
    const {address} = this.session;
    const key = /** @type {keyof State} */ (Object.keys(filter)[0]);
    address.go(this.#isApplied(filter) ? {[key]: address.defaults[key]} : filter);
  }

  /**
   * The range that the mouse has dragged over, if it has.
   * @param {number} x
   */
  #draggedTo(x) {
    const pressX = this.#pressX;
    if (pressX === null || Math.abs(x - pressX) < DRAG_FROM_PX) return null;
    const [fromNs, toNs] = [Math.min(x, pressX), Math.max(x, pressX)].map((end) =>
      this.drawing.nsAt(end),
    );
    return fromNs < toNs ? {fromNs, toNs} : null;
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    if (event.button !== 0) return;
    this.#pressX = this.surface.pointOf(event).x;
    this.surface.sheet.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const {drawing, session} = this;
    const {x, y} = this.surface.pointOf(event);
    const dragged = this.#draggedTo(x);
    const lane = drawing.laneAt(y);
    const phase = drawing.phaseAt({x, y});
    const isOnLabel = x < drawing.labelsWidth;
    const isClickable =
      phase !== undefined || (isOnLabel ? lane?.filter : lane?.open?.(this.#timeAround(x)));
    this.surface.sheet.style.cursor = isClickable ? 'pointer' : isOnLabel ? '' : 'text';
    if (dragged) {
      this.#showRange(dragged);
      const length = formatDuration(dragged.toNs - dragged.fromNs);
      showTooltip(event, `${formatRange(dragged)} (${length})`);
    } else if (phase !== undefined) {
      showTooltip(event, describePhase(session, phase));
    } else if (!lane) {
      hideTooltip();
    } else if (isOnLabel) {
      const hint = lane.filter && el('div', {class: 'muted'}, 'Click to show it alone');
      showTooltip(event, [el('b', {}, cutName(lane.label)), hint]);
    } else {
      showTooltip(event, describeLaneAt(session, lane, this.#timeAround(x)));
    }
  }

  /** @param {number} x */
  #timeAround(x) {
    const [fromNs, toNs] = [x - POINTER_REACH_PX, x + POINTER_REACH_PX].map((end) =>
      this.drawing.nsAt(end),
    );
    return {fromNs: Math.max(Math.min(fromNs, toNs - 1), 0), toNs};
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    if (this.#pressX === null) return;
    const point = this.surface.pointOf(event);
    const dragged = this.#draggedTo(point.x);
    const phase = this.drawing.phaseAt(point);
    const lane = this.drawing.laneAt(point.y);
    this.#pressX = null;
    this.#showRange(this.session.range);
    if (dragged) this.session.address.go(selecting(dragged));
    else if (phase !== undefined) this.#toggle(selectingPhase(this.session, phase, event.shiftKey));
    else if (point.x < this.drawing.labelsWidth) this.#toggle(lane?.filter?.());
    else this.session.address.go(lane?.open?.(this.#timeAround(point.x)) ?? {from: null, to: null});
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const aroundNs = this.drawing.nsAt(this.surface.pointOf(event).x);
    const factor = 2 ** (event.deltaY / WHEEL_PX_PER_DOUBLING);
    this.session.address.amend(zooming(this.session, factor, aroundNs));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const change =
      rangeChangeFor(this.session, event) ??
      phaseChangeFor(this.session, this.drawing.phases, event);
    if (change && event.repeat) this.session.address.amend(change);
    else if (change) this.session.address.go(change);
    else if (event.key === 'ArrowDown') this.#moveCursor((this.#cursor ?? -1) + 1);
    else if (event.key === 'ArrowUp') this.#moveCursor((this.#cursor ?? 1) - 1);
    else if (event.key === 'Enter') this.#toggle(this.#lanes[this.#cursor ?? -1]?.filter?.());
    else return;
    event.preventDefault();
  }

  /** @param {number | null} index */
  #moveCursor(index) {
    const {placed, headHeight} = this.drawing;
    this.#cursor = index === null ? null : clamp(index, 0, placed.length - 1);
    const place = placed[this.#cursor ?? -1];
    if (place) this.surface.reveal(place.y - headHeight, place.lane.height + headHeight);
    this.#draw();
  }
}
