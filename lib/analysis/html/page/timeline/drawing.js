// Lays out and draws the timeline: a ruler and the phases, which stay in view, above the lanes.

import {cacheLast, clamp, getOrCreate, sumOf} from 'page/data/collections.js';
import {isPath, rowsOfMeasure, weigh} from 'page/data/measures.js';
import {fillRange, paintStrokes, underline} from 'page/timeline/lane_picture.js';
import {drawPathLine, piecesInLane} from 'page/timeline/path_line.js';
import {capitalized, formatInstant} from 'page/ui/units.js';

/** @import {Sieve} from 'page/data/filters.js' */
/** @import {MeasureRows} from 'page/data/measures.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Stretch} from 'page/timeline/lane_picture.js' */
/** @import {Lane} from 'page/timeline/lanes.js' */
/** @import {Surface} from 'page/ui/surface.js' */

const LABELS_PX = 232;
/** The most that the labels take of a narrow window. */
const LABELS_SHARE = 0.42;
const FIGURE_PX = 66;
const INDENT_PX = 8;
const DEEPEST_INDENT = 8;
const MARGIN_PX = 12;
const BAND_PX = 20;
const LANE_GAP_PX = 3;
const TICK_SPACING_PX = 110;
const NAMED_STRETCH_PX = 44;

export class TimelineDrawing {
  /** @type {Map<Lane, {image: ImageData, stretches: Stretch[]}>} */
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

  get labelsWidth() {
    return Math.min(LABELS_PX, Math.round(LABELS_SHARE * this.surface.width));
  }

  /** The pieces of the chosen measure, if it is a path. */
  get #path() {
    const {profile, measure, state} = this.session;
    return isPath(measure) && state.lanes !== 'cores' ? rowsOfMeasure(profile, measure) : null;
  }

  get plotWidth() {
    return Math.max(this.surface.width - this.labelsWidth - MARGIN_PX, 1);
  }

  /** @param {number} ns */
  xOf(ns) {
    const {fromNs, toNs} = this.session.window;
    return this.labelsWidth + clamp((ns - fromNs) / (toNs - fromNs), 0, 1) * this.plotWidth;
  }

  /** @param {number} x */
  nsAt(x) {
    const {fromNs, toNs} = this.session.window;
    // No finer than a pixel can tell, which keeps the address short.
    const stepNs = 10 ** Math.floor(Math.log10((toNs - fromNs) / this.plotWidth));
    const ns = fromNs + ((x - this.labelsWidth) / this.plotWidth) * (toNs - fromNs);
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
    if (x < this.labelsWidth || belowTop < BAND_PX || belowTop >= this.headHeight) return undefined;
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
    const key = [
      session.sifted,
      this.#path,
      fromNs,
      toNs,
      surface.canvas.width,
      surface.colour('--running'),
    ];
    if (key.some((part, i) => part !== this.#picturesKey[i])) this.#pictures.clear();
    this.#picturesKey = key;

    for (const {lane, y} of this.placed) {
      if (y + lane.height < surface.top || y > surface.bottom) continue;
      this.#drawLane(lane, y, isMarked(lane));
    }
    if (this.#path) drawPathLine(this, this.#path);
    surface.box('--panel', {x: 0, y: surface.top, width: surface.width, height: this.headHeight});
    this.#drawRuler();
    this.#drawPhases();
    const lastBand = {y: surface.top + this.headHeight - BAND_PX, height: BAND_PX - LANE_GAP_PX};
    const cost =
      session.state.lanes === 'cores' ? 'CPU time' : capitalized(session.costMeasure.title);
    surface.labelRight(cost, '--muted', {...lastBand, x: 0, width: this.labelsWidth});
  }

  /**
   * @param {Lane} lane
   * @param {number} y
   * @param {boolean} isMarked
   */
  #drawLane(lane, y, isMarked) {
    const {surface} = this;
    const band = {y, height: lane.height - LANE_GAP_PX};
    const nameX = MARGIN_PX / 2 + INDENT_PX * Math.min(lane.depth ?? 0, DEEPEST_INDENT);
    if (isMarked) surface.box('--chosen', {...band, x: 0, width: this.labelsWidth});
    surface.label(lane.label, '--text', {
      ...band,
      x: nameX,
      width: this.labelsWidth - FIGURE_PX - nameX,
    });
    surface.labelRight(this.#figureOf(lane), '--muted', {...band, x: 0, width: this.labelsWidth});

    const {image, stretches} = this.#pictureOf(lane, band.height);
    surface.putImage(image, this.labelsWidth, y);
    lane.draw?.(this, band);
    this.#nameStretches(lane, stretches, band);
  }

  /** @param {Lane} lane */
  #figureOf({threads, figure}) {
    if (!threads) return figure?.() ?? '';
    const {selection, costMeasure, format} = this.session;
    const weights = weigh(selection, costMeasure);
    return weights.whyUnknown
      ? '?'
      : format(sumOf(threads, (thread) => weights.byThread()[thread]));
  }

  /**
   * Writes a colour's name where it fits whole, but not twice in a row.
   * @param {Lane} lane
   * @param {Stretch[]} stretches
   * @param {{y: number, height: number}} band
   */
  #nameStretches(lane, stretches, band) {
    const {surface} = this;
    let lastNamed;
    for (const {ink, from, to} of stretches) {
      const {name, colour} = lane.inks[ink];
      const width = (to - from) / devicePixelRatio;
      if (ink === lastNamed || width < NAMED_STRETCH_PX || !surface.fits(name, width)) continue;
      const x = this.labelsWidth + from / devicePixelRatio;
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
      const size = [this.plotWidth, height].map((px) => Math.ceil(px * devicePixelRatio));
      const image = new ImageData(size[0], size[1]);
      return {image, stretches: this.#paint(lane, image)};
    });
  }

  /**
   * @param {Lane} lane
   * @param {ImageData} image
   */
  #paint(lane, image) {
    const {profile, sifted, window} = this.session;
    const inColour = (/** @type {string} */ property) => ({
      window,
      colour: this.surface.colour(property),
    });
    fillRange(image, window, inColour(lane.life ? '--panel' : '--track'));
    if (lane.life) fillRange(image, lane.life, inColour('--band'));

    const colours = lane.inks.map(({colour}) => this.surface.colour(colour));
    const view = {window, colours, background: this.surface.colour('--track')};
    const path = lane.threads && this.#path;
    const samples = {table: profile.samples, rows: lane.rows(), inkOf: lane.inkOf};
    const isGapless = lane.isGapless?.() ?? false;
    const stretches = paintStrokes(
      image,
      {...samples, isGapless, matches: path ? null : sifted.matches},
      view,
    );
    if (!path) {
      if (lane.heldUp) underline(image, profile, lane.heldUp(), inColour('--mutex'));
      return stretches;
    }
    const rows = piecesInLane(path, lane, profile.threads.length);
    const pieces = {table: path, rows, inkOf: (/** @type {number} */ row) => path.activity[row]};
    return paintStrokes(
      image,
      {...pieces, isGapless: false, matches: this.#matchesOfPath(sifted.sieve, path)},
      view,
    );
  }

  #matchesOfPath = cacheLast((/** @type {Sieve} */ sieve, /** @type {MeasureRows} */ path) =>
    sieve.matches(path),
  );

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
    const {profile, state, sifted} = this.session;
    const band = {y: surface.top + BAND_PX, height: BAND_PX - LANE_GAP_PX};
    for (const phase of this.phases) {
      const {fromNs, toNs} = profile.phaseSpan(phase);
      const x = Math.round(this.xOf(fromNs));
      const box = {...band, x, width: Math.round(this.xOf(toNs)) - x - 2};
      if (box.width <= 0) continue;
      const isChosen = state.phase.length > 0 && sifted.sieve.phases[phase];
      surface.box(isChosen ? '--chosen' : '--band', box);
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
