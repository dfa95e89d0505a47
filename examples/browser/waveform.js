// Draws samples, however many, from the results of `envelope`.
import { blank } from './canvas.js';

/** @typedef {Record<'min' | 'max', { data: Float32Array | Float64Array }>} Envelope Of WIDTH buckets. */

export const WIDTH = 640;
const HEIGHT = 400;
const FEWEST_SAMPLES = 64;

/**
 * The samples in view.
 * @param {number} total
 * @param {number} zoom Each step of 1 halves the view.
 * @param {number} position From 0 at the start to 1 at the end.
 */
export function visibleRange(total, zoom, position) {
  const length = Math.min(total, Math.max(FEWEST_SAMPLES, Math.round(total / 2 ** zoom)));
  const start = Math.round((total - length) * position);
  return { start, end: start + length };
}

/**
 * The level at the edges of a lane: 1, unless floats go beyond it.
 * @param {Envelope[]} envelopes
 */
export function fullScale(envelopes) {
  const levels = envelopes.flatMap(({ min, max }) => [...min.data, ...max.data]);
  return levels.filter(Number.isFinite).reduce((peak, level) => Math.max(peak, Math.abs(level)), 1);
}

/**
 * Draws each channel in a lane of its own, from `-scale` to `scale`. A column of NaN stays empty.
 * @param {HTMLCanvasElement} canvas
 * @param {Envelope[]} envelopes
 */
export function drawWaveform(canvas, envelopes, scale = 1) {
  const context = blank(canvas, WIDTH, HEIGHT);
  context.fillStyle = '#5eead4';
  const lane = Math.floor(HEIGHT / envelopes.length);
  for (const [channel, { min, max }] of envelopes.entries()) {
    // The line reaches a pixel past each level, and that too must stay in the lane.
    const yOf = (/** @type {number} */ level) =>
      channel * lane + Math.max(1, Math.min(lane - 1, ((1 - level / scale) / 2) * lane));
    for (let x = 0; x < WIDTH; x++) {
      if (Number.isNaN(max.data[x])) continue;
      // Reach to the column before, so that a steep line has no gaps.
      const before = x > 0 && !Number.isNaN(max.data[x - 1]) ? x - 1 : x;
      const top = yOf(Math.max(max.data[x], min.data[before]));
      const bottom = yOf(Math.min(min.data[x], max.data[before]));
      context.fillRect(x, top - 1, 1, bottom - top + 2);
    }
  }
  return context;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{ start: number, end: number }} range
 * @param {number} total
 */
export function highlight(context, { start, end }, total) {
  const width = Math.max(2, ((end - start) / total) * WIDTH);
  context.fillStyle = '#ffffff40';
  context.fillRect(Math.min((start / total) * WIDTH, WIDTH - width), 0, width, HEIGHT);
}
