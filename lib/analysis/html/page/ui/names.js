// Names that may be thousands of characters long. What is cut is never the function's own name.

import {el} from 'page/ui/dom.js';

const LONGEST_SHOWN = 90;
/** Of the less telling end. */
const SHORTEST_PIECE = 20;

/**
 * Whether it ends in the function's own name, as "ns::Cache<>::Find" and "net/http.Get" do. A JIT's
 * names end in a path.
 * @param {string} name
 */
export function isScoped(name) {
  return /::|^\S+\/\S+$/.test(name) && !/^(JS:|py::)/.test(name);
}

/** @param {string} name */
export function cutName(name) {
  if (name.length <= LONGEST_SHOWN) return name;
  const head = isScoped(name) ? SHORTEST_PIECE : LONGEST_SHOWN - SHORTEST_PIECE;
  return `${name.slice(0, head)}…${name.slice(head - LONGEST_SHOWN)}`;
}

/**
 * A name or a call path on one line, which may be too narrow for it.
 * @param {import('page/ui/dom.js').Content} content
 * @param {boolean} keepsEnd Its start gives way.
 */
export function nameLine(content, keepsEnd) {
  return el(
    'span',
    {class: keepsEnd ? 'line keeps-end' : 'line'},
    el('bdi', {dir: 'ltr'}, content),
  );
}

/**
 * A name on one line, cut at its less telling end.
 * @param {string} name
 */
export function cutNameLine(name) {
  return nameLine(cutName(name), isScoped(name));
}

/**
 * Marks the names that hold the text as they are shown, in any letter case.
 * @param {string[]} names
 * @param {string} search
 */
export function searchMatches(names, search) {
  const wanted = search.trim().toLowerCase();
  const holds = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
  return wanted ? names.map((name) => holds(name) || holds(cutName(name))) : null;
}
