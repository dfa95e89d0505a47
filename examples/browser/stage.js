// Shows the input, the output and the code for the current settings.
/** @import { Poolpack } from 'poolpack' */
/** @import { Operator, Slider, Timed } from './operators.js' */
/** @import { Series } from './series.js' */
/** @import { Picture, Sound } from './sources.js' */
import { isOpaque } from './alpha.js';
import { chooseScaling, paint, paintRinged } from './canvas.js';
import { byId } from './dom.js';
import { hertz, sizeOf } from './format.js';
import { columnEdges } from './series.js';
import { PICTURE_SETUP, SERIES_SETUP, soundSetup } from './setup.js';
import { duration, time } from './timing.js';
import { drawWaveform, fullScale, highlight, visibleRange, WIDTH } from './waveform.js';

const input = byId('input', HTMLCanvasElement);
const output = byId('output', HTMLCanvasElement);
const clock = byId('time', HTMLElement);
let timer = 0;
let timedWork = '';

const rescale = () => [input, output].forEach(chooseScaling);
new ResizeObserver(rescale).observe(input);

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
 * @param {Record<'input-caption' | 'output-caption' | 'notice' | 'setup' | 'call', string>} texts
 * @param {Timed} timed
 */
function describe(texts, timed) {
  for (const [id, text] of Object.entries(texts)) {
    const place = byId(id, HTMLElement);
    if (place.textContent !== text) place.textContent = text;
  }
  const work = texts['input-caption'] + texts.call;
  if (work === timedWork) return;
  timedWork = work;

  // Timing takes many calls, so it waits until the sliders rest.
  clock.textContent = `${timed.name}: timing…`;
  clearTimeout(timer);
  timer = setTimeout(showTime, 150, timed);
}

/** @param {{ transparent: boolean }} content What was just drawn. */
function styleCanvases({ transparent }) {
  for (const canvas of [input, output]) canvas.classList.toggle('transparent', transparent);
  rescale();
}

/**
 * @param {Poolpack} pp
 * @param {Picture} picture
 * @param {Operator} operator
 * @param {Slider} slider
 */
export function showPicture(pp, { name, image, changes = [] }, operator, slider) {
  const result = operator(pp, image, slider);
  paint(input, result.input ?? image);
  if (result.marks) paintRinged(output, result.image, result.marks);
  else paint(output, result.image);
  styleCanvases({ transparent: !isOpaque(image) });
  const texts = {
    'input-caption': [name, sizeOf(image), ...changes].join(', '),
    'output-caption': result.caption,
    notice: '',
    setup: PICTURE_SETUP,
    call: [...(result.steps ?? []), `const result = ${result.value};`].join('\n'),
  };
  describe(texts, result.timed);
}

/**
 * @param {Poolpack} pp
 * @param {Sound} sound
 * @param {Slider} slider
 */
export function showSound(pp, { name, channels, rate, notice = '' }, slider) {
  const { length } = channels[0];
  const { start, end } = visibleRange(length, slider('zoom'), slider('position') / 100);
  const envelopes = (/** @type {number} */ from, /** @type {number} */ to) =>
    channels.map((samples) => pp.envelope(samples.subarray(from, to), { buckets: WIDTH }));
  const call = () => envelopes(start, end);
  const [whole, inView] = [envelopes(0, length), call()];
  const scale = fullScale([...whole, ...inView]);
  highlight(drawWaveform(input, whole, scale), { start, end }, length);
  drawWaveform(output, inView, scale);
  styleCanvases({ transparent: false });

  const seconds = (/** @type {number} */ count) => `${(count / rate).toFixed(3)} s`;
  const layout = channels.length > 1 ? `${channels.length} channels` : 'mono';
  const loud = scale > 1 ? `, drawn to ±${Number(scale.toPrecision(3))}` : '';
  const texts = {
    'input-caption': `${name}, ${seconds(length)}, ${hertz(rate)}, ${layout}${loud}`,
    'output-caption': `The range of each column, from ${seconds(start)} to ${seconds(end)}`,
    notice,
    setup: soundSetup(rate),
    call: `const result = channels.map((samples) => pp.envelope(samples.subarray(${start}, ${end}), { buckets: ${WIDTH} }));`,
  };
  describe(texts, { name: channels.length > 1 ? `envelope of ${layout}` : 'envelope', call });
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
  styleCanvases({ transparent: false });

  const count = (/** @type {number} */ points) => `${points.toLocaleString('en')} points`;
  const texts = {
    'input-caption': `${name}, ${count(values.length)}, unevenly timed, with gaps`,
    'output-caption': `The range of each column, over ${count(edges[WIDTH] - edges[0])}`,
    notice: '',
    setup: SERIES_SETUP,
    call: [
      columnEdges,
      `const edges = columnEdges(times, ${start}, ${end}, ${WIDTH});`,
      'const result = pp.envelope(values, { edges, ignore: NaN });',
    ].join('\n'),
  };
  describe(texts, { name: 'envelope', call: () => envelopeOf(edges) });
}
