// Reads the JSON that page.cpp compressed into the page.

/**
 * @param {string} id
 * @returns {Promise<any>}
 */
export async function readEmbedded(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(json).json();
}
