// The small parts that all views share.

import {el} from 'page/ui/dom.js';

/** @import {Content, Props} from 'page/ui/dom.js' */

/**
 * @param {string} label
 * @param {() => void} click
 * @param {Props} [props]
 */
export function button(label, click, props = {}) {
  return el('button', {type: 'button', 'data-key': label, click, ...props}, label);
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {Record<string, string>} labelOfValue
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function choice(label, labelOfValue, current, choose) {
  const buttons = Object.entries(labelOfValue).map(([value, text]) =>
    button(text, () => choose(value), {'aria-pressed': String(value === current)}),
  );
  return el('div', {class: 'choice', role: 'group', 'aria-label': label}, buttons);
}

/**
 * The same as a drop-down list, for many values.
 * @param {string} label
 * @param {Record<string, string>} labelOfValue
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function menu(label, labelOfValue, current, choose) {
  const options = Object.entries(labelOfValue).map(([value, text]) =>
    el('option', {value, selected: value === current}, text),
  );
  const change = (/** @type {{target: HTMLSelectElement}} */ {target}) => choose(target.value);
  return el('select', {'aria-label': label, 'data-key': label, change}, options);
}

/**
 * @param {string} colour A property of the theme.
 * @param {...Content} label
 */
export function swatch(colour, ...label) {
  return el('span', {class: 'swatch', '--colour': `var(${colour})`}, ...label);
}

/**
 * The legend of a line that is drawn under something.
 * @param {string} colour A property of the theme.
 * @param {string} label
 */
export function stripe(colour, label) {
  return el('span', {class: 'stripe', '--colour': `var(${colour})`}, label);
}

/**
 * Stands in for a view that has nothing to show.
 * @param {string} heading
 * @param {...Content} advice
 */
export function emptyState(heading, ...advice) {
  return el('div', {class: 'empty'}, el('h2', {}, heading), el('p', {}, ...advice));
}

/** @param {...Content} text */
export function remark(...text) {
  return el('p', {class: 'remark'}, ...text);
}

/** @param {...Content} text */
export function warning(...text) {
  return el('p', {class: 'warning'}, ...text);
}

/** @param {string} text */
export function code(text) {
  return el('code', {}, text);
}

/**
 * Labelled values. A pair without a value is left out.
 * @param {string} className
 * @param {[label: string, value: Content][]} pairs
 */
export function facts(className, pairs) {
  const shown = pairs.filter(([, value]) => value);
  const item = (/** @type {[string, Content]} */ [label, value]) =>
    el('div', {}, el('dt', {}, label), el('dd', {'data-fact': label}, value));
  return el('dl', {class: className}, shown.map(item));
}

/**
 * A list on the left, and the details of its chosen entry on the right.
 * @param {Content} list
 * @param {string} chosen Tells the entries apart, so that each one's details start at the top.
 * @param {Content} details
 */
export function listAndDetails(list, chosen, details) {
  return el(
    'div',
    {class: 'split'},
    el('div', {class: 'list', 'data-key': 'list'}, list),
    el('div', {class: 'details', 'data-key': `details ${chosen}`}, details),
  );
}
