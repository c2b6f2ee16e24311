// Starts the page that the embedded data is for.

import {showDiff} from 'page/diff/diff_page.js';
import {showProfile} from 'page/profile_page.js';
import {emptyState} from 'page/ui/controls.js';
import {fill} from 'page/ui/dom.js';

const root = /** @type {HTMLElement} */ (document.getElementById('app'));
try {
  await (document.getElementById('diff') ? showDiff(root) : showProfile(root));
} catch (error) {
  fill(root, emptyState("This page can't be shown", `The file may be damaged. ${error}`));
  throw error;
} finally {
  root.ariaBusy = 'false';
}
