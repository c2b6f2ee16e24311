// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Child | Child[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Props */

/**
 * An element. Of its `props`, a function listens for the event of that name, a name that starts
 * with "--" is a CSS property, and the rest are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Content} content
 */
export function el(tag, props = {}, ...content) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value === undefined || value === false) continue;
    else if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  for (const child of content.flat()) if (child) element.append(child);
  return element;
}

/**
 * Replaces a container's content. Focus and scroll positions pass to the new elements that have
 * the same data-key, so that redrawing a view doesn't lose the user's place.
 * @param {HTMLElement} container
 * @param {...Content} content
 */
export function fill(container, ...content) {
  const keyed = () => /** @type {HTMLElement[]} */ ([...container.querySelectorAll('[data-key]')]);
  const focused = keyed().find((element) => element === document.activeElement)?.dataset.key;
  const scrolled = new Map(keyed().map((element) => [element.dataset.key, element.scrollTop]));

  container.replaceChildren(...content.flat().flatMap((child) => (child ? [child] : [])));

  for (const element of keyed()) {
    const scrollTop = scrolled.get(element.dataset.key);
    if (scrollTop) element.scrollTop = scrollTop;
    if (focused && element.dataset.key === focused) element.focus({preventScroll: true});
  }
}

/**
 * @param {Child[]} items
 * @param {string} separator
 */
export function joined(items, separator) {
  return items.filter(Boolean).flatMap((item, i) => (i === 0 ? [item] : [separator, item]));
}
