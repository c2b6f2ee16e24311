// The colours of each legend differ for readers with any kind of colour blindness, in both themes.

import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';

/** Machado, Oliveira and Fernandes's simulation at full severity, on linear RGB. */
// prettier-ignore
const VISIONS = {
  normal: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
  deuteranopia: [[0.367, 0.861, -0.228], [0.28, 0.673, 0.047], [-0.012, 0.043, 0.969]],
  tritanopia: [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
};
/** From linear RGB to XYZ, as shares of white. */
// prettier-ignore
const TO_XYZ = [[0.434, 0.376, 0.19], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
/** In CIELAB, where about 2 is just noticeable. */
const LEAST_DISTANCE = 12;

const LEGENDS = [
  /^(running|ready|mutex|wait-.*)$/,
  /^(thread-.*|wait-other)$/,
  /^(frame-program-1|frame-library-1|frame-none|found)$/,
  /^(slower-[23]|faster-[23]|frame-none)$/,
];

/** @type {(matrix: number[][], vector: number[]) => number[]} */
const multiply = (matrix, vector) =>
  matrix.map((row) => row.reduce((sum, weight, i) => sum + weight * vector[i], 0));

/** @type {(hex: string, vision: number[][]) => number[]} */
function cielab(hex, vision) {
  const linear = (hex.match(/\w\w/g) ?? [])
    .map((pair) => parseInt(pair, 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  const seen = multiply(vision, linear).map((value) => Math.min(Math.max(value, 0), 1));
  const [x, y, z] = multiply(TO_XYZ, seen).map(Math.cbrt);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const themeFile = new URL('../../lib/analysis/html/page/styles/theme.css', import.meta.url);
const [light, dark] = readFileSync(themeFile, 'utf8')
  .split("[data-theme='dark']")
  .map((css) => Object.fromEntries([...css.matchAll(/--(\S+): (#\w+)/g)].map((m) => [m[1], m[2]])));

for (const [themeName, theme] of Object.entries({light, dark: {...light, ...dark}})) {
  test(`the ${themeName} theme's colours differ`, () => {
    const alike = [];
    for (const legend of LEGENDS) {
      const names = Object.keys(theme).filter((name) => legend.test(name));
      assert.ok(names.length >= 4);
      const pairs = names.flatMap((a, i) => names.slice(i + 1).map((b) => [a, b]));
      for (const [visionName, vision] of Object.entries(VISIONS)) {
        for (const pair of pairs) {
          const [a, b] = pair.map((name) => cielab(theme[name], vision));
          const distance = Math.hypot(...a.map((value, i) => value - b[i]));
          if (distance < LEAST_DISTANCE) alike.push(`${pair} in ${visionName}: ${distance}`);
        }
      }
    }
    assert.deepEqual(alike, []);
  });
}
