// Selects phases: all that share a name, as --phase does, or one by its number.

import {literalItem} from 'page/data/matching.js';
import {el} from 'page/ui/dom.js';
import {cutName} from 'page/ui/names.js';
import {formatRange} from 'page/ui/units.js';

/** @import {Session} from 'page/session.js' */

/**
 * @param {Session} session
 * @param {number} phase
 * @param {boolean} alone Without the others of its name.
 */
export function selectingPhase({profile}, phase, alone = false) {
  const {name, number} = profile.phases[phase];
  return {phase: [name && !alone ? literalItem(name) : String(number)]};
}

/**
 * @param {Session} session
 * @param {number} phase
 */
export function describePhase({profile}, phase) {
  const {name} = profile.phases[phase];
  const instances = name ? profile.phases.filter((other) => other.name === name).length : 1;
  const hint = `Click for all ${instances} of this name, or with Shift for this one`;
  return [
    `${cutName(profile.phaseName(phase))}: ${formatRange(profile.phaseSpan(phase))}`,
    instances > 1 && el('div', {class: 'muted'}, hint),
  ];
}

/**
 * "p" goes through the phases' names and then back to all of them; "P" goes the other way.
 * @param {Session} session
 * @param {number[]} phases
 * @param {KeyboardEvent} event
 */
export function phaseChangeFor(session, phases, {key}) {
  if (key.toLowerCase() !== 'p') return undefined;
  const items = [...new Set(phases.flatMap((phase) => selectingPhase(session, phase).phase))];
  if (key === 'P') items.reverse();
  const next = items.indexOf(session.state.phase[0]) + 1;
  return {phase: items.slice(next, next + 1)};
}
