// Calls are counted for a whole thread and phase. Under a filter they are recounted if the profile
// holds them all, and otherwise estimated, as in lib/analysis/filter/measured_totals.cpp.

import {cacheLast, groupBy, sumOf} from 'page/data/collections.js';
import {countOf, NO_DURATIONS} from 'page/data/durations.js';
import {estimateKeptLengths, withCount} from 'page/data/kept_lengths.js';
import {passesAsWitnesses, totalsKey} from 'page/data/passes.js';
import {shareOf} from 'page/data/shares.js';

/** @import {Call, CallTotals} from 'page/data/format.js' */
/** @import {Witness} from 'page/data/kept_lengths.js' */
/** @import {Selection} from 'page/data/selection.js' */

/** @typedef {{keeps: (call: Call) => boolean, passes?: () => Map<string, Witness[]>}} Cut */

/** @param {Call[]} calls */
const timeOf = (calls) => sumOf(calls, (call) => call.duration_ns ?? 0);

/**
 * @param {CallTotals} totals
 * @param {Call[]} held
 * @param {Call[]} kept
 * @returns {CallTotals}
 */
function recounted(totals, held, kept) {
  const lengthsNs = kept.flatMap((call) => call.duration_ns ?? []).sort((a, b) => a - b);
  return {
    ...totals,
    count: kept.length,
    durations: {
      // A share, not a sum, since recursive calls overlap.
      total_ns: shareOf(totals.durations?.total_ns ?? 0, timeOf(kept), timeOf(held)),
      min_ns: lengthsNs[0] ?? 0,
      max_ns: lengthsNs.at(-1) ?? 0,
      histogram: lengthsNs.map((ns) => [ns, ns, 1]),
    },
  };
}

/**
 * The first and the slowest calls stand for themselves, and the sampled ones for all others.
 * @param {number} count
 * @param {Call[]} held
 * @param {Cut['keeps']} keeps
 */
function estimatedCount(count, held, keeps) {
  const sampled = held.filter((call) => call.kept_as === 'sampled');
  const singledOut = held.filter((call) => call.kept_as !== 'sampled');
  const typical = sampled.length > 0 ? sampled : singledOut;
  const others = Math.max(count - singledOut.length, 0);
  return (
    singledOut.filter(keeps).length + shareOf(others, typical.filter(keeps).length, typical.length)
  );
}

/**
 * @param {CallTotals} totals
 * @param {Call[]} held
 * @param {Cut} cut
 * @returns {CallTotals}
 */
function shrunk(totals, held, {keeps, passes}) {
  const kept = held.filter(keeps);
  const witnesses = held
    .flatMap((call) => {
      const kind = /** @type {Witness['kind']} */ (call.kept_as);
      return call.duration_ns === undefined
        ? []
        : [{kind, lengthNs: call.duration_ns, isKept: keeps(call)}];
    })
    .concat(passes?.().get(totalsKey(totals.probe, totals)) ?? []);
  const holdsEveryCall = held.length === totals.count;
  if (kept.length === held.length && witnesses.every(({isKept}) => isKept)) {
    return holdsEveryCall ? totals : {...totals, isEstimate: true};
  }
  if (holdsEveryCall) return recounted(totals, held, kept);

  const count = estimatedCount(totals.count, held, keeps);
  const scaled = (/** @type {number} */ amount) => shareOf(amount, count, totals.count);
  const all = totals.durations ?? NO_DURATIONS;
  const timed = countOf(all);
  if (witnesses.length === 0 || timed === 0) {
    const histogram = withCount(all.histogram, scaled(timed));
    const durations = {...all, total_ns: scaled(all.total_ns), histogram};
    return {...totals, count, durations, isEstimate: true};
  }
  const durations = estimateKeptLengths(all, witnesses);
  const untimed = scaled(Math.max(totals.count - timed, 0));
  return {...totals, count: countOf(durations) + untimed, durations, isEstimate: true};
}

/**
 * Calls record no section and no state.
 * @param {Selection} selection
 * @returns {Cut[]}
 */
function cutsOf(selection) {
  const {profile, sieve, range} = selection;
  const bySteps = sieve.steps.flatMap(({column, keeps}) =>
    column === 'core' || column === 'stack'
      ? [{keeps: (/** @type {Call} */ call) => keeps(call[column])}]
      : [],
  );
  if (!range) return bySteps;
  const beginsInside = (/** @type {Call} */ call) =>
    range.fromNs <= profile.callStartNs(call) && profile.callStartNs(call) < range.toNs;
  const passes = cacheLast(() => passesAsWitnesses(selection, 'probe'));
  return [{keeps: beginsInside, passes}, ...bySteps];
}

/**
 * The calls that were kept whole, as in `sampler calls --log`.
 * @param {Selection} selection
 */
export function selectedCalls(selection) {
  const cuts = cutsOf(selection);
  return selection.profile.calls.filter(
    (call) => selection.holds(call) && cuts.every(({keeps}) => keeps(call)),
  );
}

/** @param {Selection} selection */
export function selectedCallTotals(selection) {
  const {profile} = selection;
  const cuts = cutsOf(selection);
  const heldByKey = groupBy(profile.calls, (call) => totalsKey(call.probe, call));
  return profile.callTotals.flatMap((whole) => {
    if (!selection.holds(whole)) return [];
    /** @type {CallTotals} */
    let totals = whole;
    let held = heldByKey.get(totalsKey(whole.probe, whole)) ?? [];
    for (const cut of cuts) {
      totals = shrunk(totals, held, cut);
      // It stays, so that the view can say that its 0 is an estimate.
      if (totals.count === 0) return [{...totals, durations: NO_DURATIONS}];
      held = held.filter(cut.keeps);
    }
    return [totals];
  });
}
