// Puts the page of a profile together, and redraws it whenever the address changes.

import {readEmbedded} from 'page/data/embedded.js';
import {Profile} from 'page/data/profile.js';
import {FLAME_KEYS} from 'page/flame/flame_graph.js';
import {Session} from 'page/session.js';
import {Timeline, TIMELINE_KEYS} from 'page/timeline/timeline.js';
import {button, choice} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {Frame} from 'page/ui/frame.js';
import {callsView} from 'page/views/calls_view.js';
import {filterBar} from 'page/views/filter_bar.js';
import {FlameView} from 'page/views/flame_view.js';
import {functionsView} from 'page/views/functions_view.js';
import {locksView} from 'page/views/locks_view.js';
import {overview} from 'page/views/overview.js';
import {sectionsView} from 'page/views/sections_view.js';

const TABS = {
  overview: {label: 'Overview'},
  flame: {label: 'Flame graph', searches: true},
  functions: {label: 'Functions', searches: true},
  locks: {label: 'Locks'},
  sections: {label: 'Sections'},
  calls: {label: 'Calls'},
};

/** @type {Record<string, (session: Session) => import('page/ui/dom.js').Content>} */
const PLAIN_VIEWS = {
  overview,
  functions: functionsView,
  locks: locksView,
  sections: sectionsView,
  calls: callsView,
};

/** @param {Session} session */
function measureControls({address, profile, state}) {
  const toggleInlined = () => address.go({inline: state.inline === 1 ? 0 : 1, zoom: ''});
  const inlined = button('Inlined frames', toggleInlined, {
    'aria-pressed': String(state.inline === 1),
    title: 'Count inlined functions as functions of their own',
  });
  const clocks = Object.fromEntries(
    profile.details.measures.map(({name, title}) => [
      name,
      title[0].toUpperCase() + title.slice(1),
    ]),
  );
  return [
    profile.hasInlined && inlined,
    choice('Clock', clocks, state.clock, (clock) => address.go({clock})),
  ];
}

/** @param {HTMLElement} root */
export async function showProfile(root) {
  const [json, samples, details] = await Promise.all(
    ['profile', 'samples', 'details'].map(readEmbedded),
  );
  const profile = new Profile(json, samples, details);
  const session = new Session(profile, Object.keys(TABS));
  const {address} = session;

  const {processes} = profile;
  const {program, command} = processes[0];
  const quoted = command.map((word) => (/^\S+$/.test(word) ? word : `'${word}'`));
  const more = processes.length > 1 ? ` (${processes.length} processes)` : '';
  const frame = new Frame(address, {
    title: program,
    subtitle: quoted.join(' ') + more,
    tabs: TABS,
    keys: [
      ...TIMELINE_KEYS,
      ...FLAME_KEYS,
      ['f x d', 'Focus on the function, exclude it, show its details'],
    ],
  });
  const timeline = new Timeline(session);
  const flameView = new FlameView(session);
  const filters = el('div', {class: 'filters', role: 'group', 'aria-label': 'Filters'});
  const hasTimeline = profile.samples.count.some((observations) => observations > 0);
  fill(root, frame.header, hasTimeline && timeline.element, frame.tabBar, filters, frame.panel);

  address.onChange = () => {
    const {view, inline, focus} = session.state;
    profile.showInlined(inline === 1, focus);
    frame.update();
    fill(frame.tools, measureControls(session));
    fill(filters, filterBar(session));
    if (hasTimeline) timeline.update();
    if (view === 'flame') flameView.render(frame.panel);
    else fill(frame.panel, PLAIN_VIEWS[view](session));
  };
  address.onChange();
}
