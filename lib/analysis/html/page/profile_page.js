// Puts the page of a profile together, and redraws it whenever the address changes.

import {readColumns, readEmbedded} from 'page/data/embedded.js';
import {Profile} from 'page/data/profile.js';
import {FLAME_KEYS} from 'page/flame/flame_graph.js';
import {Session} from 'page/session.js';
import {Timeline, TIMELINE_KEYS} from 'page/timeline/timeline.js';
import {button, menu} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {Frame} from 'page/ui/frame.js';
import {shellWord} from 'page/ui/shell.js';
import {capitalized} from 'page/ui/units.js';
import {callsView} from 'page/views/calls_view.js';
import {caveats} from 'page/views/caveats.js';
import {commandLine} from 'page/views/command_line.js';
import {filterBar} from 'page/views/filter_bar.js';
import {FlameView} from 'page/views/flame_view.js';
import {functionsView} from 'page/views/functions_view.js';
import {locksView} from 'page/views/locks_view.js';
import {overview} from 'page/views/overview.js';
import {processesView} from 'page/views/processes_view.js';
import {sectionsView} from 'page/views/sections_view.js';
import {threadsView} from 'page/views/threads_view.js';

/**
 * @typedef {object} View
 * @property {string} label
 * @property {string[]} command That of `sampler` which gives the same figures.
 * @property {boolean} [searches]
 * @property {(session: Session) => import('page/ui/dom.js').Content} [content]
 */

/** @type {Record<string, View>} */
const VIEWS = {
  overview: {label: 'Overview', command: ['report'], content: overview},
  flame: {label: 'Flame graph', command: ['tree'], searches: true},
  functions: {label: 'Functions', command: ['report'], content: functionsView, searches: true},
  locks: {label: 'Locks', command: ['locks'], content: locksView},
  sections: {label: 'Sections', command: ['sections'], content: sectionsView},
  calls: {label: 'Calls', command: ['calls'], content: callsView},
  threads: {label: 'Threads', command: ['threads'], content: threadsView},
  processes: {label: 'Processes', command: ['processes', '--tree'], content: processesView},
};

/** @param {Session} session */
function measureControls({address, profile, state}) {
  const toggleInlined = () => address.go({inline: state.inline === 1 ? 0 : 1, zoom: ''});
  const inlined = button('Inlined frames', toggleInlined, {
    'aria-pressed': String(state.inline === 1),
    title: 'Count inlined functions as functions of their own',
  });
  const titles = profile.details.measures.map(({name, title}) => [name, capitalized(title)]);
  return [
    profile.hasInlined && inlined,
    menu('Measure', Object.fromEntries(titles), state.clock, (clock) => address.go({clock})),
  ];
}

/** @param {HTMLElement} root */
export async function showProfile(root) {
  const parts = await Promise.all([
    readEmbedded('profile'),
    readEmbedded('details'),
    readColumns('samples'),
    readColumns('blocks'),
  ]);
  const profile = new Profile(...parts);
  const session = new Session(profile, Object.keys(VIEWS));
  const {address} = session;

  const {processes} = profile;
  const {program, command} = processes[0];
  const more = processes.length > 1 ? ` (${processes.length} processes)` : '';
  const timeline = new Timeline(session);
  const frame = new Frame(address, {
    title: program,
    subtitle: command.map(shellWord).join(' ') + more,
    tabs: VIEWS,
    keys: [
      ['m', 'Choose the measure'],
      ...TIMELINE_KEYS,
      ...FLAME_KEYS,
      ['f x d', 'Focus on the function, exclude it, show its details'],
    ],
    shortcuts: {
      m: () => frame.tools.querySelector('select')?.focus(),
      t: () => timeline.surface.element.focus(),
      n: () => timeline.finder.select(),
    },
  });
  const flameView = new FlameView(session);
  const filters = el('div', {class: 'filters', role: 'group', 'aria-label': 'Filters'});
  const remarks = el('div', {class: 'caveats', role: 'note'});
  const footer = el('footer');
  const hasTimeline = profile.hasPlacedSamples || profile.hasHeap || processes.length > 1;
  fill(
    root,
    frame.header,
    hasTimeline && timeline.element,
    frame.tabBar,
    filters,
    remarks,
    frame.panel,
    footer,
  );

  frame.show(() => {
    const {view, inline, focus} = session.state;
    const {content, command} = VIEWS[view];
    profile.showInlined(inline === 1, focus);
    fill(frame.tools, measureControls(session));
    fill(filters, filterBar(session));
    fill(remarks, caveats(session));
    fill(footer, commandLine(session, command));
    if (hasTimeline) timeline.update();
    if (content) fill(frame.panel, content(session));
    else flameView.render(frame.panel);
  });
}
