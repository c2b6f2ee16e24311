// What surrounds every view: the title bar, the theme, the tabs, the search box and their keys.

import {button} from 'page/ui/controls.js';
import {el, fill} from 'page/ui/dom.js';
import {ScrollMemory} from 'page/ui/scroll_memory.js';
import {ROWS_AT_A_TIME} from 'page/ui/table.js';
import {hideTooltip} from 'page/ui/tooltip.js';

/** The part of the state that every page has. */
export const FRAME_DEFAULTS = {
  view: '',
  search: '',
  item: '', // The chosen row of the view's table.
  sort: '',
  rows: ROWS_AT_A_TIME,
  theme: '',
};

/** @typedef {import('page/ui/address.js').Address<typeof FRAME_DEFAULTS>} FullAddress */
/** @typedef {Pick<FullAddress, 'state' | 'go' | 'amend' | 'href' | 'onChange'>} FrameAddress */
/** @typedef {{label: string, searches?: boolean}} Tab */
/** @typedef {[keys: string, effect: string][]} KeyHelp */

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** @type {KeyHelp} */
const FRAME_KEYS = [
  ['1 2 …', 'Switch view, and go to its graph or table'],
  ['/', 'Search for functions'],
  ['Alt+←', 'Undo the last step (Back)'],
];

export class Frame {
  /**
   * @param {FrameAddress} address
   * @param {object} page
   * @param {string} page.title
   * @param {string} page.subtitle
   * @param {Record<string, Tab>} page.tabs
   * @param {KeyHelp} page.keys
   * @param {Record<string, () => void>} [page.shortcuts] Keys that work anywhere.
   */
  constructor(address, {title, subtitle, tabs, keys, shortcuts}) {
    this.address = address;
    /** @type {Record<string, () => void>} */
    this.shortcuts = {
      ...Object.fromEntries(Object.keys(tabs).map((view, i) => [i + 1, () => this.#enter(view)])),
      '/': () => this.search.select(),
      '?': () => this.help.showModal(),
      ...shortcuts,
    };
    this.tabs = tabs;
    document.title = `${title} – Sampler`;

    this.help = helpDialog([...FRAME_KEYS, ...keys]);
    this.themeButton = button('', () => address.amend({theme: this.#isDark() ? 'light' : 'dark'}));
    this.header = el(
      'header',
      {},
      el('span', {class: 'brand'}, 'Sampler'),
      el('h1', {}, title),
      el('span', {class: 'subtitle', title: subtitle}, subtitle),
      this.themeButton,
      button('Keys', () => this.help.showModal()),
      this.help,
    );

    this.links = el('nav', {'aria-label': 'Views'});
    this.tools = el('div', {class: 'tools'});
    this.search = el('input', {
      type: 'search',
      placeholder: 'Search functions  /',
      'aria-label': 'Search functions',
      input: () => this.#onSearch(),
    });
    this.tabBar = el('div', {class: 'tab-bar'}, this.links, this.tools, this.search);
    this.panel = el('main');

    prefersDark.addEventListener('change', () => address.onChange());
    addEventListener('keydown', (event) => this.#onKey(event));
  }

  /**
   * Draws the page now, and whenever the address changes.
   * @param {() => void} draw
   */
  show(draw) {
    const scrolling = new ScrollMemory();
    let shownHref = '';
    this.address.onChange = () => {
      scrolling.save(shownHref);
      shownHref = this.address.href({theme: ''});
      this.#update();
      draw();
      scrolling.restore(shownHref);
    };
    this.address.onChange();
  }

  /** Comes before drawing, as it sets the colours. */
  #update() {
    const {view, search} = this.address.state;
    hideTooltip();
    document.documentElement.dataset.theme = this.#isDark() ? 'dark' : 'light';
    this.themeButton.textContent = this.#isDark() ? 'Light' : 'Dark';
    if (this.search.value !== search) this.search.value = search;
    const link = (/** @type {[string, Tab]} */ [id, {label}]) => {
      const href = this.address.href(switchTo(id));
      return el('a', {href, 'data-key': id, 'aria-current': id === view && 'page'}, label);
    };
    fill(this.links, Object.entries(this.tabs).map(link));
  }

  #isDark() {
    const {theme} = this.address.state;
    return theme ? theme === 'dark' : prefersDark.matches;
  }

  #onSearch() {
    const {view, search: before} = this.address.state;
    const searching = Object.keys(this.tabs).filter((id) => this.tabs[id].searches);
    const search = this.search.value;
    if (!searching.includes(view)) this.address.go({...switchTo(searching[0]), search});
    else if (before && search) this.address.amend({search, item: ''});
    else this.address.go({search, item: search ? '' : this.address.state.item});
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof HTMLInputElement) {
      if (event.key === 'Enter') this.#focusView();
    } else if (Object.hasOwn(this.shortcuts, event.key)) {
      this.shortcuts[event.key]();
      event.preventDefault();
    }
  }

  /** @param {string} view */
  #enter(view) {
    if (view !== this.address.state.view) this.address.go(switchTo(view));
    this.#focusView();
  }

  #focusView() {
    const first = this.panel.querySelector('[tabindex="0"]') ?? this.panel.querySelector('a');
    /** @type {HTMLElement | null} */ (first)?.focus({preventScroll: true});
  }
}

/**
 * The change of state that opens a view. Order and chosen row belong to the view that is left.
 * @param {string} view
 * @param {string | number} [item]
 */
export function switchTo(view, item = '') {
  return {view, sort: '', item: String(item)};
}

/** @param {KeyHelp} keys */
function helpDialog(keys) {
  const line = (/** @type {KeyHelp[number]} */ [key, effect]) =>
    key ? [el('kbd', {}, key), el('span', {}, effect)] : [el('h3', {}, effect)];
  return el(
    'dialog',
    {'aria-label': 'Keys'},
    el('h2', {}, 'Keys'),
    el('div', {class: 'keys'}, keys.flatMap(line)),
    el('form', {method: 'dialog'}, el('button', {}, 'Close')),
  );
}
