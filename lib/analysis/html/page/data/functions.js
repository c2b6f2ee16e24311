// The profile's functions, with the names by which the page shows and selects them.

import {groupBy} from 'page/data/collections.js';
import {NONE, UNSAMPLED_FRAME} from 'page/data/format.js';

/** @import {Details, ProfileJson} from 'page/data/format.js' */

/** @typedef {ReturnType<typeof functionsOf>[number]} ProfileFunction */

/** @param {{is_program?: boolean} | undefined} module */
function originOf(module) {
  if (!module) return 'none';
  return module.is_program ? 'program' : 'library';
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * For each function, the name of a file that holds its code.
 * @param {ProfileJson} json
 */
function filesOfFunctions({functions, files = [], locations}) {
  const names = functions.map(() => '');
  locations.file?.forEach((file, location) => {
    if (file !== NONE) names[locations.function[location]] ||= fileName(files[file].path);
  });
  return names;
}

/**
 * @param {ProfileJson} json
 * @param {Details} details
 */
export function functionsOf(json, details) {
  const functions = json.functions.map(({name, module}, fn) => {
    const more = details.functions[fn];
    const wholeName = `=${more.cloned_from || name}`;
    return {
      name,
      shortName: more.short_name,
      /** Tells it from others that are shown with the same name and module. */
      distinction: '',
      module: json.modules[module]?.name ?? '',
      origin: more.is_system ? 'library' : originOf(json.modules[module]),
      isUnsampled: name === UNSAMPLED_FRAME,
      isSystem: more.is_system,
      startsProgram: more.starts_program,
      wholeName,
      place: more.place,
      /** The value of --focus and --exclude that takes no namesake along. */
      item: more.goes_by_place ? more.place : wholeName,
    };
  });

  const files = filesOfFunctions(json);
  const lookOf = (/** @type {number} */ fn) => `${functions[fn].module} ${functions[fn].shortName}`;
  for (const alike of groupBy(functions.keys(), lookOf).values()) {
    if (alike.length === 1) continue;
    const byFile = groupBy(alike, (fn) => files[fn]);
    for (const fn of alike) {
      const {place, module} = functions[fn];
      const isAloneInFile = files[fn] !== '' && byFile.get(files[fn])?.length === 1;
      functions[fn].distinction = isAloneInFile ? files[fn] : place.slice(module.length);
    }
  }
  return functions;
}
