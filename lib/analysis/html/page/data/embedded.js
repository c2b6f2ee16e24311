// Reads the JSON and the columns that page.cpp compressed into the page.

/** By the bytes that a number takes. */
const ARRAY_TYPES = new Map(
  [Int8Array, Int16Array, Int32Array, Float64Array].map((type) => [type.BYTES_PER_ELEMENT, type]),
);

/** @param {Element | null} block */
function unpack(block) {
  const binary = atob(block?.textContent ?? '');
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  // Not through a Blob, which the browser would copy to another process and back.
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip')));
}

/**
 * @param {string} id
 * @returns {Promise<any>}
 */
export function readEmbedded(id) {
  return unpack(document.getElementById(id)).json();
}

/**
 * The columns of a table, by name.
 * @param {string} table
 * @returns {Promise<any>}
 */
export async function readColumns(table) {
  const prefix = `${table}.`;
  const read = async (/** @type {Element} */ block) => {
    const type = ARRAY_TYPES.get(Number(block.getAttribute('data-width')));
    return [block.id.slice(prefix.length), type && new type(await unpack(block).arrayBuffer())];
  };
  const blocks = [...document.querySelectorAll(`script[id^="${prefix}"]`)];
  return Object.fromEntries(await Promise.all(blocks.map(read)));
}
