// Keeps the page's state in the URL fragment, so that Back works and a link shows what was seen.

/** @typedef {Record<string, string | number | null | string[]>} AnyState */

/**
 * Each field takes its type from its default; a default of null stands for an optional number.
 * @template {AnyState} State
 */
export class Address {
  /**
   * @param {State} defaults
   * @param {(state: State) => State} repair Corrects what a hand-edited fragment got wrong.
   */
  constructor(defaults, repair) {
    this.defaults = defaults;
    this.repair = repair;
    this.state = this.#read();
    this.onChange = () => {};
    addEventListener('popstate', () => this.#update());
  }

  /**
   * The link to the present state with some changes.
   * @param {Partial<State>} changes
   */
  href(changes) {
    const parameters = new URLSearchParams();
    for (const [key, value] of Object.entries({...this.state, ...changes})) {
      if (value === this.defaults[key]) continue;
      for (const item of [value].flat()) parameters.append(key, String(item));
    }
    return `#${parameters}`;
  }

  /**
   * Takes a step that Back undoes.
   * @param {Partial<State>} changes
   */
  go(changes) {
    if (this.href(changes) === this.href({})) return;
    history.pushState(null, '', this.href(changes));
    this.#update();
  }

  /**
   * Amends the last step, as for each letter of a search.
   * @param {Partial<State>} changes
   */
  amend(changes) {
    history.replaceState(null, '', this.href(changes));
    this.#update();
  }

  #update() {
    this.state = this.#read();
    this.onChange();
  }

  #read() {
    const parameters = new URLSearchParams(location.hash.slice(1));
    /** @type {AnyState} */
    const state = {...this.defaults};
    for (const [key, fallback] of Object.entries(this.defaults)) {
      const text = parameters.get(key);
      if (text === null) continue;
      if (Array.isArray(fallback)) state[key] = parameters.getAll(key);
      else if (typeof fallback === 'string') state[key] = text;
      else if (Number.isFinite(parseFloat(text))) state[key] = parseFloat(text);
    }
    return this.repair(/** @type {State} */ (state));
  }
}
