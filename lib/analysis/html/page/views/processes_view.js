// The tree of processes, with the life and the cost of each.

import {sumOf} from 'page/data/collections.js';
import {processTree, subtree} from 'page/data/process_tree.js';
import {emptyState} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {searchMatches} from 'page/ui/names.js';
import {sortableTable} from 'page/ui/table.js';
import {formatRange, percentOf} from 'page/ui/units.js';
import {amountColumn, shareColumns} from 'page/views/columns.js';
import {link} from 'page/views/links.js';
import {nothingSelected} from 'page/views/nothing.js';

/** @import {Branch} from 'page/data/process_tree.js' */
/** @import {Session} from 'page/session.js' */
/** @import {Column} from 'page/ui/table.js' */

const DEEPEST_INDENT = 20;

/**
 * Where a life lies in the run.
 * @param {Session} session
 * @param {Branch} branch
 */
function lifeBar({profile: {startNs, endNs}}, {life}) {
  const place = (/** @type {number} */ ns) => `${percentOf(ns - startNs, endNs - startNs)}%`;
  const props = {
    class: 'life',
    title: formatRange(life),
    '--from': place(life.fromNs),
    '--to': place(life.toNs),
  };
  return el('div', props);
}

/** @param {Session} session */
export function processesView(session) {
  const {address, profile, selection, measured, state, format} = session;
  const tree = processTree(profile, selection.phases, measured.byThread());
  if (tree.length === 0 || measured.whyUnknown) return nothingSelected(session);
  const processOf = (/** @type {Branch} */ branch) => profile.processes[branch.process];
  const nameOf = (/** @type {Branch} */ branch) =>
    processOf(branch).title || processOf(branch).command.join(' ');
  const found = searchMatches(
    tree.map((branch) => `${nameOf(branch)} ${profile.processName(branch.process)}`),
    state.find,
  );
  const rows = tree.filter((_, i) => !found || found[i]);
  if (rows.length === 0) return emptyState('No process matches', `“${state.find}”`);

  const selecting = (/** @type {Branch[]} */ branches) => ({
    process: [...new Set(branches.map((branch) => String(processOf(branch).pid)))],
  });
  const showName = (/** @type {Branch} */ branch) => {
    const depth = state.sort || found ? 0 : Math.min(branch.depth, DEEPEST_INDENT);
    const props = {class: 'indented', '--depth': depth, title: nameOf(branch)};
    return el('span', props, link(session, selecting([branch]), nameOf(branch)));
  };
  const showSubtree = (/** @type {Branch} */ branch) => {
    const branches = subtree(tree, branch);
    return (
      branches.length > 1 && link(session, selecting(branches), `and ${branches.length - 1} below`)
    );
  };
  const whole = sumOf(tree, ({self}) => self);
  /** @type {Column<Branch>[]} */
  const columns = [
    {key: 'name', heading: 'Process', kind: 'name', value: nameOf, show: showName},
    {
      key: 'below',
      heading: 'Tree',
      kind: 'text',
      value: (branch) => branch.depth,
      show: showSubtree,
    },
    {
      key: 'pid',
      heading: 'Pid',
      kind: 'duration',
      value: (branch) => processOf(branch).pid,
      show: (branch) => String(processOf(branch).pid),
    },
    ...shareColumns(
      'total',
      'Total',
      (/** @type {Branch} */ branch) => branch.total,
      whole,
      format,
    ),
    amountColumn('self', 'Self', (branch) => branch.self, format),
    amountColumn('lived', 'Lived', ({life}) => life.toNs - life.fromNs),
    {
      key: 'life',
      heading: 'When',
      kind: 'count',
      value: ({life}) => life.fromNs,
      show: (branch) => lifeBar(session, branch),
    },
  ];
  return el(
    'div',
    {class: 'list wide', 'data-key': 'processes list'},
    sortableTable('Processes', columns, rows, address),
  );
}
