// The shape of the diff that diff_page.cpp embeds.

/**
 * A percentage is null where it is infinite, as for a function that is new.
 * @typedef {object} DiffRow
 * @property {string} name
 * @property {string} label
 * @property {string} kind
 * @property {number} old_cost
 * @property {number} new_cost
 * @property {number | null} change_pct
 * @property {number | null} low_pct
 * @property {number | null} high_pct
 * @property {'slower' | 'faster' | 'same' | 'inconclusive'} verdict
 * @property {string} change_text
 * @property {string} interval_text
 * @property {string} verdict_text
 */

/**
 * @typedef {object} DiffJson
 * @property {string} old_program
 * @property {string} new_program
 * @property {string[]} headlines
 * @property {string[]} notes
 * @property {{text: string, failed: boolean} | null} gate
 * @property {string} unit
 * @property {number} per_number What a cost of 1 stands for, in that unit.
 * @property {boolean} inclusive Whether rows compare total time, and not self time.
 * @property {number} common_ratio What all rows have in common, new over old.
 * @property {DiffRow} whole
 * @property {DiffRow[]} rows
 * @property {{name: string, short_name: string}[]} functions
 * @property {{parent: number[], function: number[], old_ns: number[], new_ns: number[]}} paths
 */

export {};
