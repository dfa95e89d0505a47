// Draws audio samples, however many, from one call of `envelope`.
/** @import { Poolpack } from 'poolpack' */
import { blank } from './canvas.js';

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
 * @param {Poolpack} pp
 * @param {HTMLCanvasElement} canvas
 * @param {Float32Array} samples
 * @param {{ start: number, end: number }} [highlight]
 */
export function drawWaveform(pp, canvas, samples, highlight) {
  const { min, max } = pp.envelope(samples, { buckets: WIDTH });

  const context = blank(canvas, WIDTH, HEIGHT);
  const yOf = (/** @type {number} */ sample) => ((1 - sample) * HEIGHT) / 2;
  context.fillStyle = '#5eead4';
  for (let x = 0; x < WIDTH; x++) {
    // Reach to the column before, so that a steep line has no gaps.
    const before = Math.max(0, x - 1);
    const top = yOf(Math.max(max.data[x], min.data[before]));
    const bottom = yOf(Math.min(min.data[x], max.data[before]));
    context.fillRect(x, top - 1, 1, bottom - top + 2);
  }

  if (!highlight) return;
  const scale = WIDTH / samples.length;
  const width = Math.max(2, (highlight.end - highlight.start) * scale);
  context.fillStyle = '#ffffff40';
  context.fillRect(Math.min(highlight.start * scale, WIDTH - width), 0, width, HEIGHT);
}
