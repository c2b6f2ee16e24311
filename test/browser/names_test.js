// Searching, sorting and filtering go by the names that the page shows.

import assert from 'node:assert/strict';

import {pageSuite} from './support/page.js';
import {save, writePage} from './support/product.js';
import {MS, SyntheticProfile} from './support/synthetic.js';

/** @param {[frames: string[], ms: number][]} samples */
function pageOf(samples) {
  const profile = new SyntheticProfile();
  const thread = profile.addThread('app');
  for (const [frames, ms] of samples) profile.add(thread, ['main', ...frames], ms * MS);
  return writePage(save(profile));
}

const FIND = 'void Cache<std::allocator<int> >::Find(int)';
const ZIP = 'bool Zip<int>(std::allocator<int>)';
const templates = pageOf([
  [[FIND], 600],
  [[ZIP], 380],
  [['AllocateBuffers()'], 20],
]);

pageSuite('names', {
  async 'a search looks at the names shown'(viewer) {
    for (const [search, share] of [
      ['alloc', '2.0%'],
      ['Cache<>::Find', '60.0%'],
    ]) {
      await viewer.open(templates, String(new URLSearchParams({view: 'flame', search})));
      const found = await viewer.textOf(viewer.main.locator('output'));
      assert.equal(found, `1 function, ${share} of the time`);
    }
  },

  async 'so does sorting'(viewer) {
    await viewer.open(templates, 'view=functions');
    await viewer.press('Function');
    const names = await viewer.valuesOf('Functions', 'name');
    assert.deepEqual(names, ['AllocateBuffers()', FIND, 'main', ZIP]);
  },

  async 'the details follow a search'(viewer) {
    await viewer.open(templates, 'view=functions');
    await viewer.page.getByRole('row', {name: 'Zip'}).first().click();
    await viewer.type('/', 'a', 'l', 'l');
    assert.equal(await viewer.textOf(viewer.main.locator('h2')), 'AllocateBuffers');
  },

  async 'of two namesakes, only the chosen one is excluded'(viewer) {
    const page = pageOf([
      [['process#a.c:1'], 600],
      [['static process#b.c:1'], 300],
    ]);
    await viewer.open(page, 'view=functions');
    await viewer.press('Exclude');
    const left = await viewer.valuesOf('Functions', 'name', 'self');
    assert.deepEqual(left, [`process ${300 * MS}`, 'main 0']);
  },

  async 'the callers of a recursive function add up to its total'(viewer) {
    const page = pageOf([[['value', 'array', 'value', 'object', 'value'], 500]]);
    await viewer.open(page, 'view=functions');
    assert.deepEqual(await viewer.valuesOf('Called by', 'name', 'time'), [`main ${500 * MS}`]);
  },

  async "a long name is cut, and keeps the function's own"(viewer) {
    const page = pageOf([[[`${'outer::'.repeat(500)}Evaluate()`], 500]]);
    for (const view of ['overview', 'functions']) {
      await viewer.open(page, `view=${view}`);
      const name = viewer.main.locator(view === 'overview' ? '.findings li' : 'h2').first();
      assert.match(await viewer.textOf(name), /….*Evaluate/);
      assert.ok(((await name.boundingBox())?.height ?? Infinity) < 100);
    }
  },
});
