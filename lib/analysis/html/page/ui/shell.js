// Writes words so that a POSIX shell reads them back unchanged.

/** @param {string} word */
export function shellWord(word) {
  // zsh expands a word that starts with "=".
  const isPlain = /^[\w./,:@%+-][\w./,:@%+=-]*$/.test(word);
  return isPlain ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
