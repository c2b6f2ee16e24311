// What a thread was doing: running, ready, or blocked for one of the profile's reasons.

import {rank} from 'page/data/collections.js';
import {BLOCKED, NONE, READY, RUNNING} from 'page/data/format.js';

/** @import {PackedSamples, ProfileJson} from 'page/data/format.js' */

/** The theme has this many colours for reasons, beside those of a mutex and of all others. */
const REASON_COLOURS = 5;

/** No filter of the command selects just this. */
const WITHOUT_REASON = BLOCKED;
const FIRST_REASON = WITHOUT_REASON + 1;

/** @typedef {{name: string, colour: string}} Activity `colour` names a property of the theme. */

export class Activities {
  /**
   * @param {NonNullable<ProfileJson['waits']>} waits
   * @param {PackedSamples} samples
   */
  constructor(waits, {state, wait, durationNs}) {
    const reasons = [...new Set(waits.map(({reason}) => reason))];
    const names = ['running', 'ready', 'blocked, not seen why', ...reasons];
    /** @type {Activity[]} */
    this.list = names.map((name) => ({name, colour: '--wait-other'}));
    this.ofWait = waits.map(({reason}) => FIRST_REASON + reasons.indexOf(reason));

    this.ofRow = new Int16Array(state.length);
    this.totalNs = new Float64Array(this.list.length);
    for (let row = 0; row < state.length; row++) {
      this.ofRow[row] = this.of(state[row], wait[row]);
      this.totalNs[this.ofRow[row]] += durationNs[row];
    }

    this.list[RUNNING].colour = '--running';
    this.list[READY].colour = '--ready';
    const mutex = names.indexOf('mutex');
    if (mutex !== NONE) this.list[mutex].colour = '--mutex';
    const commonest = rank(this.totalNs).filter((one) => one >= FIRST_REASON && one !== mutex);
    commonest.slice(0, REASON_COLOURS).forEach((activity, place) => {
      this.list[activity].colour = `--wait-${place + 1}`;
    });
  }

  /**
   * @param {number} state
   * @param {number} wait
   */
  of(state, wait) {
    return state === BLOCKED && wait !== NONE ? this.ofWait[wait] : state;
  }

  /**
   * Whether --state takes the name.
   * @param {string} name
   */
  canSelect(name) {
    const isPlain = /^[a-z_][a-z\d_ -]*$/.test(name);
    return isPlain && this.list.some((activity) => activity.name === name);
  }
}
