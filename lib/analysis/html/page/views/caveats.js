// The lines above every view that say why parts of it are empty, or less sure than they look.

import {code} from 'page/ui/controls.js';
import {el} from 'page/ui/dom.js';
import {formatDuration, NS_PER_SECOND} from 'page/ui/units.js';

/** @import {Session} from 'page/session.js' */

/** In a range of fewer sampling periods, the samples that reach into it from outside matter. */
const FEW_PERIODS = 3;

/** @param {Session} session */
function lacksSamples({profile}) {
  if (profile.hasPlacedSamples) return null;
  return 'No sample was taken, so no thread has a lane or a stack: the program ended before the first one, or recording was paused.';
}

/** @param {Session} session */
function lacksWaits({profile}) {
  if (profile.observedWaits) return null;
  return [
    'Recorded with ',
    code('--mode cpu'),
    ', which leaves out waits: lanes are blank where a thread did not run, that time is [unsampled], and no lock is seen.',
  ];
}

/** @param {Session} session */
function rangeIsShort({profile, range, measure}) {
  const rateHz = profile.details.summary.rate_hz;
  if (!range || rateHz === 0 || measure.states.length === 0) return null;
  const periodNs = NS_PER_SECOND / rateHz;
  if (range.toNs - range.fromNs >= FEW_PERIODS * periodNs) return null;
  return `Samples lie ${formatDuration(periodNs)} apart, so this range shows those around it, and maybe not what ran in it.`;
}

/** @param {Session} session */
function blindnessOfMeasure({measure, isFiltered}) {
  return measure.note && (isFiltered ? `Of the whole profile: ${measure.note}` : measure.note);
}

/** @param {Session} session */
export function caveats(session) {
  const texts = [lacksSamples, lacksWaits, rangeIsShort, blindnessOfMeasure].map((tell) =>
    tell(session),
  );
  return texts.map((text) => text && el('p', {}, text));
}
