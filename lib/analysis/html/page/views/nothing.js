// Says why a view has nothing to show, and what would help.

import {BLOCKED, NONE, READY} from 'page/data/format.js';
import {NO_FILTERS} from 'page/session.js';
import {emptyState} from 'page/ui/controls.js';
import {link} from 'page/views/links.js';

/** @param {import('page/session.js').Session} session */
export function nothingSelected(session) {
  const {measure, measured, selection} = session;
  if (measured.whyUnknown) {
    const heading = `The page can't work out ${measure.title} under these filters`;
    return emptyState(heading, measured.whyUnknown, ' The command below can.');
  }
  if (measure.states.length === 0) return emptyState(`No ${measure.title} here`);
  if (measure.side !== NONE && selection.cpu.ns > 0) {
    const toCpu = link(session, {clock: 'cpu'}, 'Show all CPU time');
    return emptyState(`No sample here is known to be of ${measure.title}`, toCpu);
  }
  if (selection.inStates([READY, BLOCKED]).ns > 0) {
    const toWall = link(session, {clock: 'wall'}, 'Show wall time');
    return emptyState('No CPU time here', 'The threads only waited. ', toWall, ' to see where.');
  }
  if (session.isFiltered) {
    return emptyState('Nothing passes the filters', link(session, NO_FILTERS, 'Clear them all'));
  }
  return emptyState('This profile has no samples');
}
