// A million samples of 200 threads over 100,000 stacks, about 20 frames deep.

import {MS, seededRandom, SyntheticProfile} from '../../browser/support/synthetic.js';

const SAMPLES = 1_000_000;
const THREADS = 200;
const CORES = 16;
const STACKS = 100_000;
const FUNCTIONS = 5000;
const DEEPEST = 40;

export function largeProfile() {
  const profile = new SyntheticProfile({cores: CORES});
  const random = seededRandom(1);
  const below = (/** @type {number} */ limit) => Math.floor(limit * random());
  /** Favours low numbers, as time favours few functions and stacks. */
  const skewedBelow = (/** @type {number} */ limit) => Math.floor(limit * random() ** 3);

  const stacks = [{stack: profile.stackOf(['main']), depth: 1}];
  while (stacks.length < STACKS) {
    const parent = stacks[stacks.length - 1 - skewedBelow(stacks.length)];
    if (parent.depth === DEEPEST) continue;
    const frame = `app::Part${skewedBelow(FUNCTIONS)}::Run(int)`;
    stacks.push({stack: profile.stackBelow(frame, parent.stack), depth: parent.depth + 1});
  }

  for (let thread = 0; thread < THREADS; thread++) profile.addThread(`worker-${thread}`);
  const lock = (/** @type {number} */ n) => ({name: `mutex_${n}`, holder: n, heldIn: ['main']});
  const states = [
    ...Array.from({length: 6}, () => () => ({core: below(CORES)})),
    () => ({ready: true}),
    () => ({wait: 'poll'}),
    () => ({wait: 'sleep'}),
    () => ({wait: 'mutex', lock: lock(skewedBelow(10))}),
  ];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const {stack} = stacks[skewedBelow(STACKS)];
    profile.add(sample % THREADS, stack, (3 + 2 * random()) * MS, states[below(states.length)]());
  }
  return profile;
}
