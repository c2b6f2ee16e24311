// Says why a view has no time to show, and what would help.

import {NONE} from 'page/data/format.js';
import {weighRows} from 'page/data/selection.js';
import {NO_FILTERS} from 'page/session.js';
import {emptyState} from 'page/ui/controls.js';
import {link} from 'page/views/links.js';

/** @param {import('page/session.js').Session} session */
export function nothingSelected(session) {
  const {measure} = session;
  if (measure.states.length === 0) {
    if (weighRows(session, measure, session.state)) return emptyState(`No ${measure.title} here`);
    const advice = `Give them to sampler html --measure ${measure.name}.`;
    return emptyState(`The page can't work out ${measure.title} under these filters`, advice);
  }
  if (measure.side !== NONE && session.selection.cpu.ns > 0) {
    const toCpu = link(session, {clock: 'cpu'}, 'Show all CPU time');
    return emptyState(`No sample here is known to be of ${measure.title}`, toCpu);
  }
  if (session.measured.ns === 0 && session.selection.wall.ns > 0) {
    const toWall = link(session, {clock: 'wall'}, 'Show wall time');
    return emptyState('No CPU time here', 'The threads only waited. ', toWall, ' to see where.');
  }
  if (session.isFiltered) {
    return emptyState('Nothing passes the filters', link(session, NO_FILTERS, 'Clear them all'));
  }
  const advice = 'The program ended before the first one was taken, or recording was paused.';
  return emptyState('This profile has no samples', advice);
}
