// Numbers pairs of whole numbers in the order in which they first come. On a hundred thousand
// stacks, a Map takes several times as long.

const MIX_FIRST = 0x9e3779b1;
const MIX_SECOND = 0x85ebca6b;
const HASH_BITS = 32;

export class Pairs {
  size = 0;
  /** A pair's number plus 1, or 0 if the slot is free. At least half of them are. */
  #slots;
  #shift;

  /** @param {number} most How many pairs there can be. */
  constructor(most) {
    this.first = new Int32Array(most);
    this.second = new Int32Array(most);
    this.#shift = Math.clz32(most + 1) - 1;
    this.#slots = new Int32Array(2 ** (HASH_BITS - this.#shift));
  }

  /**
   * @param {number} first
   * @param {number} second
   */
  numberOf(first, second) {
    const slots = this.#slots;
    let slot = Math.imul(Math.imul(first, MIX_FIRST) + second, MIX_SECOND) >>> this.#shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const number = slots[slot] - 1;
      if (this.first[number] === first && this.second[number] === second) return number;
    }
    this.first[this.size] = first;
    this.second[this.size] = second;
    slots[slot] = ++this.size;
    return this.size - 1;
  }
}
