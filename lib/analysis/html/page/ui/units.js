// Numbers as people read them.

export const NS_PER_SECOND = 1e9;

/** @type {[size: number, name: string][]} */
const TIME_UNITS = [
  [NS_PER_SECOND, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
  [1, 'ns'],
];
const BYTES_PER_KIB = 1024;
const MEMORY_UNITS = ['KiB', 'MiB', 'GiB', 'TiB'];
const threeDigits = new Intl.NumberFormat('en', {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const wholeNumber = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

/** @param {number} ns */
function unitFor(ns) {
  return TIME_UNITS.find(([size]) => Math.abs(ns) >= size) ?? [1, 'ns'];
}

/** @param {number} ns */
export function formatDuration(ns) {
  if (ns === 0) return '0';
  const [size, name] = unitFor(Number(ns.toPrecision(3)));
  const isWhole = size === 1 || Math.abs(ns) >= 100 * size;
  return `${(isWhole ? wholeNumber : threeDigits).format(ns / size)}\u00a0${name}`;
}

/**
 * A point in time, with enough digits to tell it from one that is `stepNs` away.
 * @param {number} ns
 * @param {number} stepNs
 * @param {number} [largestNs] Of the points that stand together, which then share a unit.
 */
export function formatInstant(ns, stepNs, largestNs = ns) {
  if (ns === 0) return '0';
  const [size, name] = unitFor(largestNs);
  const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(stepNs, 1))));
  return `${(ns / size).toFixed(digits)}\u00a0${name}`;
}

/** @param {{fromNs: number, toNs: number}} range */
export function formatRange({fromNs, toNs}) {
  const stepNs = (toNs - fromNs) / 10;
  return `${formatInstant(fromNs, stepNs, toNs)} – ${formatInstant(toNs, stepNs)}`;
}

/**
 * From 0 to 100; 0 if the whole is.
 * @param {number} part
 * @param {number} whole
 */
export function percentOf(part, whole) {
  return whole === 0 ? 0 : (100 * part) / whole;
}

/** @param {number} percent */
export function formatPercent(percent) {
  return `${percent.toFixed(1)}%`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  return formatPercent(percentOf(part, whole));
}

/** @param {number} percent */
export function formatChange(percent) {
  return `${percent < 0 ? '−' : '+'}${formatPercent(Math.abs(percent))}`;
}

/** @param {number} count */
export function formatCount(count) {
  return wholeNumber.format(count);
}

/** @param {number} bytes */
export function formatMemory(bytes) {
  if (bytes < BYTES_PER_KIB) return `${formatCount(bytes)}\u00a0B`;
  const power = Math.min(
    Math.floor(Math.log2(bytes) / Math.log2(BYTES_PER_KIB)),
    MEMORY_UNITS.length,
  );
  return `${(bytes / BYTES_PER_KIB ** power).toFixed(1)}\u00a0${MEMORY_UNITS[power - 1]}`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function plural(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** @param {string} unit Of a measure. */
export function formatterOf(unit) {
  return {nanoseconds: formatDuration, bytes: formatMemory}[unit] ?? formatCount;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
