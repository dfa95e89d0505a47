// Shows the input, the output and the code for the current settings.
/** @import { Poolpack } from 'poolpack' */
/** @import { Operator, Slider } from './operators.js' */
/** @import { Picture, Sound } from './sources.js' */
import { paint } from './canvas.js';
import { byId } from './dom.js';
import { sizeOf } from './format.js';
import { drawWaveform, visibleRange, WIDTH } from './waveform.js';

const input = byId('input', HTMLCanvasElement);
const output = byId('output', HTMLCanvasElement);

/** @param {Record<'input-caption' | 'output-caption' | 'code', string>} texts */
function describe(texts) {
  for (const [id, text] of Object.entries(texts)) {
    const place = byId(id, HTMLElement);
    // Rewriting it for every camera frame would drop the user's selection.
    if (place.textContent !== text) place.textContent = text;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} points
 */
function circle(context, points) {
  const radius = Math.max(context.canvas.width, context.canvas.height) / 80;
  context.strokeStyle = '#5eead4';
  context.lineWidth = radius / 4;
  for (const [x, y] of points) {
    context.beginPath();
    context.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
    context.stroke();
  }
}

/**
 * @param {Poolpack} pp
 * @param {Picture} picture
 * @param {Operator} operator
 * @param {Slider} slider
 */
export function showPicture(pp, { name, image }, operator, slider) {
  const result = operator(pp, image, slider);
  paint(input, image);
  circle(paint(output, result.image), result.marks ?? []);
  output.classList.toggle('coarse', result.image.width < image.width);
  describe({
    'input-caption': `${name}, ${sizeOf(image)}`,
    'output-caption': result.caption,
    code: result.code,
  });
}

/**
 * @param {Poolpack} pp
 * @param {Sound} sound
 * @param {Slider} slider
 */
export function showSound(pp, { name, samples, rate }, slider) {
  const { start, end } = visibleRange(samples.length, slider('zoom'), slider('position') / 100);
  drawWaveform(pp, input, samples, { start, end });
  drawWaveform(pp, output, samples.subarray(start, end));
  output.classList.remove('coarse');
  const seconds = (/** @type {number} */ count) => `${(count / rate).toFixed(3)} s`;
  describe({
    'input-caption': `${name}, ${seconds(samples.length)}`,
    'output-caption': `The range of each column, from ${seconds(start)} to ${seconds(end)}`,
    code: `pp.envelope(samples.subarray(${start}, ${end}), { buckets: ${WIDTH} });`,
  });
}
