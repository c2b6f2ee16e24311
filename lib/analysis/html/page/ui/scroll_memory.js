// Remembers how far each part of the page was scrolled at each address, for Back.

const keyed = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll('[data-key]')]);

export class ScrollMemory {
  /** @type {Map<string, Map<string | undefined, number>>} */
  #positions = new Map();

  /** @param {string} href */
  save(href) {
    this.#positions.set(href, new Map(keyed().map((one) => [one.dataset.key, one.scrollTop])));
  }

  /** @param {string} href */
  restore(href) {
    const positions = this.#positions.get(href);
    if (!positions) return;
    for (const element of keyed()) element.scrollTop = positions.get(element.dataset.key) ?? 0;
  }
}
