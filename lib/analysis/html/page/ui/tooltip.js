// The one tooltip of the page.

import {clamp} from 'page/data/collections.js';
import {el, fill} from 'page/ui/dom.js';

const GAP_PX = 14;
const tooltip = el('div', {class: 'tooltip', role: 'tooltip', 'aria-live': 'polite', hidden: true});
document.body.append(tooltip);

/**
 * @param {{clientX: number, clientY: number}} point
 * @param {import('page/ui/dom.js').Content} content
 */
export function showTooltip({clientX, clientY}, content) {
  fill(tooltip, content);
  tooltip.hidden = false;
  const {width, height} = tooltip.getBoundingClientRect();
  const fitsBelow = clientY + GAP_PX + height < innerHeight;
  const top = fitsBelow ? clientY + GAP_PX : clientY - GAP_PX - height;
  tooltip.style.left = `${clamp(clientX + GAP_PX, 0, innerWidth - width - GAP_PX)}px`;
  tooltip.style.top = `${Math.max(top, 0)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
