// Small helpers for arrays and maps.

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} valueOf
 */
export function sumOf(items, valueOf) {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/**
 * The first item with the largest value, if any value is above 0.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} valueOf
 */
export function largest(items, valueOf) {
  let best;
  let bestValue = 0;
  for (const item of items) {
    const value = valueOf(item);
    if (value > bestValue) [best, bestValue] = [item, value];
  }
  return best;
}

/**
 * The positions of the values above 0, largest value first.
 * @param {Float64Array} values
 */
export function rank(values) {
  const positions = [];
  for (let i = 0; i < values.length; i++) if (values[i] > 0) positions.push(i);
  return positions.sort((a, b) => values[b] - values[a]);
}

/**
 * The position of the first largest value, or -1 if none is above 0.
 * @param {Float64Array} values
 */
export function positionOfLargest(values) {
  let best = -1;
  let bestValue = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] <= bestValue) continue;
    best = i;
    bestValue = values[i];
  }
  return best;
}

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

/**
 * The positions that are marked.
 * @param {boolean[]} marks
 */
export function marked(marks) {
  return [...marks.keys()].filter((position) => marks[position]);
}

/**
 * @template K, V
 * @param {{get(key: K): V | undefined, set(key: K, value: V): unknown}} map
 * @param {K} key
 * @param {() => V} create
 */
export function getOrCreate(map, key, create) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

/**
 * For each group, the positions that belong to it, in order.
 * @param {ArrayLike<number>} groupAt A negative number leaves a position out.
 * @param {number} groupCount
 */
export function positionsByGroup(groupAt, groupCount) {
  const sizes = new Int32Array(groupCount);
  for (let i = 0; i < groupAt.length; i++) if (groupAt[i] >= 0) sizes[groupAt[i]]++;
  const groups = Array.from(sizes, (size) => new Int32Array(size));
  sizes.fill(0);
  for (let i = 0; i < groupAt.length; i++) {
    if (groupAt[i] >= 0) groups[groupAt[i]][sizes[groupAt[i]]++] = i;
  }
  return groups;
}

/**
 * Wraps a function so that it runs again only when an argument has changed.
 * @template {unknown[]} Arguments, Result
 * @param {(...args: Arguments) => Result} compute
 * @returns {(...args: Arguments) => Result}
 */
export function cacheLast(compute) {
  /** @type {{args: Arguments, result: Result} | undefined} */
  let last;
  return (...args) => {
    if (!last?.args.every((arg, i) => arg === args[i])) last = {args, result: compute(...args)};
    return last.result;
  };
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
