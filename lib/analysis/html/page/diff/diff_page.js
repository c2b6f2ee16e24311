// Puts the page of a diff together, and redraws it whenever the address changes.

import {readEmbedded} from 'page/data/embedded.js';
import {DiffFlameView} from 'page/diff/diff_flame_view.js';
import {intervalsView, verdictBadge} from 'page/diff/intervals_view.js';
import {FLAME_KEYS} from 'page/flame/flame_graph.js';
import {Address} from 'page/ui/address.js';
import {facts, remark} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {Frame, FRAME_DEFAULTS} from 'page/ui/frame.js';
import {formatterOf} from 'page/ui/units.js';

/** @import {DiffJson} from 'page/diff/format.js' */

const TABS = {
  intervals: {label: 'Intervals', searches: true},
  flame: {label: 'Flame graph', searches: true},
};

const DEFAULTS = {
  ...FRAME_DEFAULTS,
  view: 'intervals',
  widths: 'new',
  changes: 'measured',
  direction: 'down',
  zoom: '',
};

/** @typedef {Address<typeof DEFAULTS>} DiffAddress */

/** @param {DiffJson} diff */
function summary({whole, gate, headlines, notes, unit, per_number: scale}) {
  const [whatWasCompared, , commonFactor] = headlines;
  const figures = facts('figures', [
    ['Old run', formatterOf(unit)(whole.old_cost * scale)],
    ['New run', formatterOf(unit)(whole.new_cost * scale)],
    ['Change', whole.change_text],
    ['Interval', whole.interval_text],
    ['Verdict', verdictBadge(whole)],
  ]);
  return el(
    'section',
    {class: 'diff-summary'},
    gate && el('p', {class: gate.failed ? 'gate failed' : 'gate'}, gate.text),
    figures,
    el('p', {}, `${whatWasCompared} ${commonFactor}`),
    notes.map((note) => remark(note)),
  );
}

/** @param {HTMLElement} root */
export async function showDiff(root) {
  /** @type {DiffJson} */
  const diff = await readEmbedded('diff');
  const address = new Address(DEFAULTS, (state) => ({
    ...state,
    view: state.view === 'flame' ? state.view : DEFAULTS.view,
  }));
  const title = [...new Set([diff.old_program, diff.new_program])].join(' → ');
  const frame = new Frame(address, {title, subtitle: 'old and new', tabs: TABS, keys: FLAME_KEYS});
  const flameView = new DiffFlameView(diff, address);
  fill(root, frame.header, summary(diff), frame.tabBar, frame.panel);

  frame.show(() => {
    if (address.state.view === 'flame') flameView.render(frame.panel);
    else fill(frame.panel, intervalsView(diff, address));
  });
}
