// Lays out and draws the timeline: a ruler and the phases, which stay in view, above the lanes.

import {clamp, getOrCreate} from 'page/data/collections.js';
import {paintLane, underline} from 'page/timeline/lane_picture.js';
import {formatInstant} from 'page/ui/units.js';

/** @import {Session} from 'page/session.js' */
/** @import {LanePicture} from 'page/timeline/lane_picture.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */
/** @import {Surface} from 'page/ui/surface.js' */

export const LABELS_PX = 232;
const FIGURE_PX = 62;
const MARGIN_PX = 12;
const BAND_PX = 20;
const LANE_GAP_PX = 3;
const TICK_SPACING_PX = 110;
const CALL_MARK_PX = 2;
const NAMED_STRETCH_PX = 44;

export class TimelineDrawing {
  /** @type {Map<Lane, LanePicture>} */
  #pictures = new Map();
  /** @type {unknown[]} What the pictures were painted for. */
  #picturesKey = [];

  /**
   * @param {Session} session
   * @param {Surface} surface
   */
  constructor(session, surface) {
    this.session = session;
    this.surface = surface;
    const {phases, processes} = session.profile;
    /** Those of the first process that has more than one: the others' lie anywhere. */
    const process = phases.find((phase, i) => phase.process === phases[i + 1]?.process)?.process;
    const shown = process ?? (processes.length === 1 && phases[0]?.name ? 0 : null);
    this.phases = [...phases.keys()].filter((phase) => phases[phase].process === shown);
    this.headHeight = this.phases.length > 0 ? 2 * BAND_PX : BAND_PX;
    /** @type {{lane: Lane, y: number}[]} */
    this.placed = [];
  }

  get plotWidth() {
    return Math.max(this.surface.width - LABELS_PX - MARGIN_PX, 1);
  }

  /** @param {number} ns */
  xOf(ns) {
    const {fromNs, toNs} = this.session.window;
    return LABELS_PX + clamp((ns - fromNs) / (toNs - fromNs), 0, 1) * this.plotWidth;
  }

  /** @param {number} x */
  nsAt(x) {
    const {fromNs, toNs} = this.session.window;
    // No finer than a pixel can tell, which keeps the address short.
    const stepNs = 10 ** Math.floor(Math.log10((toNs - fromNs) / this.plotWidth));
    const ns = fromNs + ((x - LABELS_PX) / this.plotWidth) * (toNs - fromNs);
    return clamp(Math.round(ns / stepNs) * stepNs, fromNs, toNs);
  }

  /** @param {number} y */
  laneAt(y) {
    if (y < this.surface.top + this.headHeight) return undefined;
    return this.placed.find((place) => y < place.y + place.lane.height)?.lane;
  }

  /** @param {{x: number, y: number}} point */
  phaseAt({x, y}) {
    const belowTop = y - this.surface.top;
    if (x < LABELS_PX || belowTop < BAND_PX || belowTop >= this.headHeight) return undefined;
    return this.phases.find((phase) => this.nsAt(x) <= this.session.profile.phaseSpan(phase).toNs);
  }

  /**
   * @param {Lane[]} lanes
   * @param {(lane: Lane) => boolean} isMarked
   */
  draw(lanes, isMarked) {
    const {surface, session} = this;
    let height = this.headHeight + LANE_GAP_PX;
    this.placed = lanes.map((lane) => ({lane, y: (height += lane.height) - lane.height}));
    surface.setHeight(height);
    surface.clear();

    const {fromNs, toNs} = session.window;
    const key = [session.matches, fromNs, toNs, surface.canvas.width, surface.colour('--running')];
    if (key.some((part, i) => part !== this.#picturesKey[i])) this.#pictures.clear();
    this.#picturesKey = key;

    for (const {lane, y} of this.placed) {
      if (y + lane.height < surface.top || y > surface.bottom) continue;
      this.#drawLane(lane, y, isMarked(lane));
    }
    surface.box('--panel', {x: 0, y: surface.top, width: surface.width, height: this.headHeight});
    this.#drawRuler();
    this.#drawPhases();
    const lastBand = {y: surface.top + this.headHeight - BAND_PX, height: BAND_PX - LANE_GAP_PX};
    surface.labelRight('CPU time', '--muted', {...lastBand, x: 0, width: LABELS_PX});
  }

  /**
   * @param {Lane} lane
   * @param {number} y
   * @param {boolean} isMarked
   */
  #drawLane(lane, y, isMarked) {
    const {surface} = this;
    const band = {y, height: lane.height - LANE_GAP_PX};
    const nameX = MARGIN_PX / 2;
    if (isMarked) surface.box('--chosen', {...band, x: 0, width: LABELS_PX});
    surface.label(lane.label, '--text', {...band, x: nameX, width: LABELS_PX - FIGURE_PX - nameX});
    surface.labelRight(lane.figure, '--muted', {...band, x: 0, width: LABELS_PX});

    const {image, stretches} = this.#pictureOf(lane, band.height);
    surface.putImage(image, LABELS_PX, y);
    for (const call of lane.calls ?? []) {
      const startNs = this.session.profile.callStartNs(call);
      const endNs = startNs + (call.duration_ns ?? 0);
      if (endNs < this.session.window.fromNs || startNs > this.session.window.toNs) continue;
      const x = Math.round(this.xOf(startNs));
      surface.box('--mark', {...band, x, width: Math.max(this.xOf(endNs) - x - 1, CALL_MARK_PX)});
    }
    this.#nameStretches(lane, stretches, band);
  }

  /**
   * Writes a colour's name where it fits whole, but not twice in a row.
   * @param {Lane} lane
   * @param {LanePicture['stretches']} stretches
   * @param {{y: number, height: number}} band
   */
  #nameStretches(lane, stretches, band) {
    const {surface} = this;
    let lastNamed;
    for (const {ink, from, to} of stretches) {
      const {name, colour} = lane.inks[ink];
      const width = (to - from) / devicePixelRatio;
      if (ink === lastNamed || width < NAMED_STRETCH_PX || !surface.fits(name, width)) continue;
      const x = LABELS_PX + from / devicePixelRatio;
      surface.label(name, surface.textOn(colour), {...band, x, width});
      lastNamed = ink;
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} height
   */
  #pictureOf(lane, height) {
    return getOrCreate(this.#pictures, lane, () => {
      const {profile, matches, window} = this.session;
      const colours = lane.inks.map(({colour}) => this.surface.colour(colour));
      const size = {
        width: Math.ceil(this.plotWidth * devicePixelRatio),
        height: Math.ceil(height * devicePixelRatio),
      };
      const background = this.surface.colour('--track');
      const picture = paintLane(profile, lane, {matches, window, colours, background}, size);
      const colour = this.surface.colour('--mutex');
      if (lane.heldUp?.length) underline(picture.image, profile, lane.heldUp, {window, colour});
      return picture;
    });
  }

  #drawRuler() {
    const {surface} = this;
    const {fromNs, toNs} = this.session.window;
    const band = {y: surface.top, height: BAND_PX};
    const stepNs = roundStep(((toNs - fromNs) * TICK_SPACING_PX) / this.plotWidth);
    for (let ns = Math.ceil(fromNs / stepNs) * stepNs; ns <= toNs; ns += stepNs) {
      const x = Math.round(this.xOf(ns));
      surface.box('--border', {...band, x, width: 1});
      if (x > surface.width - TICK_SPACING_PX / 2) continue;
      surface.label(formatInstant(ns, stepNs, toNs), '--muted', {
        ...band,
        x,
        width: TICK_SPACING_PX,
      });
    }
  }

  #drawPhases() {
    if (this.phases.length === 0) return;
    const {surface} = this;
    const {profile, state} = this.session;
    const band = {y: surface.top + BAND_PX, height: BAND_PX - LANE_GAP_PX};
    for (const phase of this.phases) {
      const {fromNs, toNs} = profile.phaseSpan(phase);
      const x = Math.round(this.xOf(fromNs));
      const box = {...band, x, width: Math.round(this.xOf(toNs)) - x - 2};
      if (box.width <= 0) continue;
      surface.box(state.phase === phase ? '--chosen' : '--band', box);
      surface.label(profile.phaseName(phase), '--text', box);
    }
  }
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `ns`.
 * @param {number} ns
 */
function roundStep(ns) {
  const power = 10 ** Math.max(Math.floor(Math.log10(ns)), 0);
  return power * ([1, 2, 5].find((factor) => factor * power >= ns) ?? 10);
}
