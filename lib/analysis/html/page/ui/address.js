// Keeps the page's state in the URL fragment, so that Back works and a link shows what was seen.

const AMEND_AFTER_MS = 300;

/** @typedef {Record<string, string | number | null | string[]>} AnyState */

/**
 * Each field takes its type from its default; a default of null stands for an optional number.
 * @template {AnyState} State
 */
export class Address {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #amendTimer;

  /**
   * @param {State} defaults
   * @param {(state: State) => State} repair Corrects what a hand-edited fragment got wrong.
   */
  constructor(defaults, repair) {
    this.defaults = defaults;
    this.repair = repair;
    this.state = this.#parse(location.hash);
    this.onChange = () => {};
    addEventListener('popstate', () => this.#onTraversal());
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
    const href = this.href(changes);
    if (href === this.href({})) return;
    this.#writeAmendment();
    history.pushState(null, '', href);
    this.#follow(href);
  }

  /**
   * Amends the last step, as for each letter of a search or each turn of the wheel. The address
   * follows after a pause, since browsers refuse many changes a second.
   * @param {Partial<State>} changes
   */
  amend(changes) {
    this.#follow(this.href(changes));
    this.#amendTimer = setTimeout(() => this.#writeAmendment(), AMEND_AFTER_MS);
  }

  /** The theme is no step, so Back keeps it. */
  #onTraversal() {
    const {theme} = this.state;
    this.state = this.#parse(location.hash);
    const href = this.href({...this.state, theme});
    if (this.state.theme !== theme) history.replaceState(null, '', href);
    this.#follow(href);
  }

  #writeAmendment() {
    if (this.#amendTimer !== undefined) history.replaceState(null, '', this.href({}));
  }

  /** @param {string} href */
  #follow(href) {
    clearTimeout(this.#amendTimer);
    this.#amendTimer = undefined;
    this.state = this.#parse(href);
    this.onChange();
  }

  /** @param {string} href */
  #parse(href) {
    const parameters = new URLSearchParams(href.slice(1));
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
