// Shows the input, the output and the code for the current settings.
/** @import { Poolpack } from 'poolpack' */
/** @import { Operator, Slider, Timed } from './operators.js' */
/** @import { Series } from './series.js' */
/** @import { Picture, Sound } from './sources.js' */
import { paint } from './canvas.js';
import { byId } from './dom.js';
import { sizeOf } from './format.js';
import { columnEdges } from './series.js';
import { duration, time } from './timing.js';
import { drawWaveform, highlight, visibleRange, WIDTH } from './waveform.js';

const input = byId('input', HTMLCanvasElement);
const output = byId('output', HTMLCanvasElement);
const clock = byId('time', HTMLElement);
let timer = 0;
let timedWork = '';

/** @param {Timed} timed */
function showTime({ name, call, others = {} }) {
  const calls = [call, ...Object.values(others)];
  // The calls take turns, so that a busy moment does not fall on one of them alone.
  const rounds = Array.from({ length: 3 }, () => calls.map(time));
  const best = (/** @type {number} */ i) => duration(Math.min(...rounds.map((round) => round[i])));
  const asides = Object.keys(others).map((label, i) => `${best(i + 1)} at ${label}`);
  clock.textContent = [`${name}: ${best(0)} a call`, ...asides].join(' · ');
}

/**
 * Changes only what differs, or each camera frame would drop the user's selection and the time.
 * @param {Record<'input-caption' | 'output-caption' | 'code', string>} texts
 * @param {Timed} timed
 */
function describe(texts, timed) {
  for (const [id, text] of Object.entries(texts)) {
    const place = byId(id, HTMLElement);
    if (place.textContent !== text) place.textContent = text;
  }
  const work = texts['input-caption'] + texts.code;
  if (work === timedWork) return;
  timedWork = work;

  // Timing takes many calls, so it waits until the sliders rest.
  clock.textContent = `${timed.name}: timing…`;
  clearTimeout(timer);
  timer = setTimeout(showTime, 150, timed);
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
export function showPicture(pp, { name, image, changes = [] }, operator, slider) {
  const result = operator(pp, image, slider);
  paint(input, image);
  circle(paint(output, result.image), result.marks ?? []);
  output.classList.toggle('coarse', result.image.width < image.width);
  const texts = {
    'input-caption': [name, sizeOf(image), ...changes].join(', '),
    'output-caption': result.caption,
    code: result.code,
  };
  describe(texts, result.timed);
}

/**
 * @param {Poolpack} pp
 * @param {Sound} sound
 * @param {Slider} slider
 */
export function showSound(pp, { name, channels, rate }, slider) {
  const { length } = channels[0];
  const { start, end } = visibleRange(length, slider('zoom'), slider('position') / 100);
  const envelopeOf = (/** @type {Float32Array} */ samples) =>
    pp.envelope(samples, { buckets: WIDTH });
  const inView = channels.map((samples) => samples.subarray(start, end));
  highlight(drawWaveform(input, channels.map(envelopeOf)), { start, end }, length);
  drawWaveform(output, inView.map(envelopeOf));
  output.classList.remove('coarse');

  const seconds = (/** @type {number} */ count) => `${(count / rate).toFixed(3)} s`;
  const layout = channels.length > 1 ? `${channels.length} channels` : 'mono';
  const texts = {
    'input-caption': `${name}, ${seconds(length)}, ${layout}`,
    'output-caption': `The range of each column, from ${seconds(start)} to ${seconds(end)}`,
    code: `channels.map((samples) => pp.envelope(samples.subarray(${start}, ${end}), { buckets: ${WIDTH} }));`,
  };
  describe(texts, { name: 'envelope', call: () => envelopeOf(inView[0]) });
}

/**
 * @param {Poolpack} pp
 * @param {Series} series
 * @param {Slider} slider
 */
export function showSeries(pp, { name, times, values, seconds }, slider) {
  const { start, end } = visibleRange(seconds, slider('chartZoom'), slider('chartPosition') / 100);
  const envelopeOf = (/** @type {number[]} */ edges) => pp.envelope(values, { edges, ignore: NaN });
  const whole = envelopeOf(columnEdges(times, 0, seconds, WIDTH));
  const edges = columnEdges(times, start, end, WIDTH);
  highlight(drawWaveform(input, [whole]), { start, end }, seconds);
  drawWaveform(output, [envelopeOf(edges)]);
  output.classList.remove('coarse');

  const count = (/** @type {number} */ points) => `${points.toLocaleString('en')} points`;
  const texts = {
    'input-caption': `${name}, ${count(values.length)}, unevenly timed, with gaps`,
    'output-caption': `The range of each column, over ${count(edges[WIDTH] - edges[0])}`,
    code: [
      columnEdges,
      `const edges = columnEdges(times, ${start}, ${end}, ${WIDTH});`,
      'pp.envelope(values, { edges, ignore: NaN });',
    ].join('\n'),
  };
  describe(texts, { name: 'envelope', call: () => envelopeOf(edges) });
}
