// The command that gives the figures of the view and the selection.

import {FILTER_FLAGS, FILTER_NAMES} from 'page/data/filters.js';
import {button} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {shellWord} from 'page/ui/shell.js';
import {NS_PER_SECOND} from 'page/ui/units.js';

/** @import {Session} from 'page/session.js' */

const DIGITS_OF_NS = 9;
const RANGE_FLAGS = ['--from', '--to'];
/** With these, the command would choose another measure than its first. */
const CHOOSE_MEASURE = ['--state', '--slower-than'];

/** @param {number} ns */
function timeWord(ns) {
  return `${(ns / NS_PER_SECOND).toFixed(DIGITS_OF_NS).replace(/\.?0+$/, '')}s`;
}

/**
 * The selection as flags, each with its value.
 * @param {Session} session
 */
function selectionFlags({state, range}) {
  const flags = FILTER_NAMES.flatMap((name) => {
    const items = state[name];
    const fitOneList = items.length > 0 && items.every((item) => /^[\w*.=-]+$/.test(item));
    return (fitOneList ? [items.join(',')] : items).map((value) => [FILTER_FLAGS[name], value]);
  });
  if (!range) return flags;
  return [['--from', timeWord(range.fromNs)], ['--to', timeWord(range.toNs)], ...flags];
}

/**
 * @param {Session} session
 * @param {string[]} command
 */
export function commandLine(session, command) {
  const {profile, state, range, measure} = session;
  const {paths, measures} = profile.details;
  const given = profile.details.flags.filter(([flag]) => !range || !RANGE_FLAGS.includes(flag));
  const chosen = selectionFlags(session);
  // A flag that is repeated keeps more, and not less.
  const repeated = chosen.find(
    ([flag]) => flag !== '--exclude' && given.some(([other]) => other === flag),
  );
  if (repeated) {
    const text = `No one command selects this, since the page itself was written with ${repeated[0]}.`;
    return el('span', {class: 'muted'}, text);
  }

  const flags = [...given, ...chosen];
  if (measure !== measures[0] || flags.some(([flag]) => CHOOSE_MEASURE.includes(flag))) {
    flags.push(['--measure', measure.name]);
  }
  if (state.inline === 1 && profile.hasInlined) flags.push(['--inline']);
  if (state.view === 'flame' && state.direction === 'up') flags.push(['--invert']);
  const text = ['sampler', ...command, ...flags.flat(), ...paths].map(shellWord).join(' ');
  return [
    el('code', {'aria-label': 'Command line'}, text),
    button('Copy', () => navigator.clipboard.writeText(text), {class: 'quiet'}),
  ];
}
