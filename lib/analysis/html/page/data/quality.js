// How far the samples can be trusted: the figures at the top of `sampler report`.

import {sumOf} from 'page/data/collections.js';
import {INCOMPLETE_FRAME, RUNNING} from 'page/data/format.js';

/** @param {import('page/data/profile.js').Profile} profile */
export function measureQuality({samples, tree, functions, phases}) {
  const isIncomplete = tree.nodesUnder((fn) => functions[fn].name === INCOMPLETE_FRAME);
  const quality = {
    samples: 0,
    completeSamples: 0,
    lostSamples: sumOf(phases, (phase) => phase.lost_samples),
    cpuNs: 0,
    unsampledNs: 0,
    unnamedNs: 0,
  };
  for (let row = 0; row < samples.state.length; row++) {
    if (samples.state[row] !== RUNNING) continue;
    const node = tree.nodeOfStack[samples.stack[row]];
    quality.samples += samples.count[row];
    quality.cpuNs += samples.durationNs[row];
    if (!isIncomplete[node]) quality.completeSamples += samples.count[row];
    if (samples.count[row] === 0) quality.unsampledNs += samples.durationNs[row];
    else if (!functions[tree.fn[node]].named) quality.unnamedNs += samples.durationNs[row];
  }
  return quality;
}
