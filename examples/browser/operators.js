// The operators on images. Each calls poolpack, and gives code that does the same with only
// `pp` and `image`.
/** @import { Poolpack } from 'poolpack' */
import { isOpaque, premultiply, unpremultiply } from './alpha.js';
import { literal, sizeOf } from './format.js';
import { addNoise } from './noise.js';

/**
 * @typedef {(name: string) => number} Slider Gives the value of the slider of that name.
 * @typedef {() => unknown} Call
 * @typedef {{ name: string, call: Call, others?: Record<string, Call> }} Timed The calls whose
 *   times the page shows.
 * @typedef {(pp: Poolpack, image: ImageData, slider: Slider) => Result} Operator
 */

/**
 * @typedef {object} Result
 * @property {ImageData} image
 * @property {ImageData} [input] What to show as the input, if the operator changed it first.
 * @property {number[][]} [marks] Points to ring, if the result is not a picture.
 * @property {string[]} [steps] The statements that come before `value`.
 * @property {string} value An expression for the result.
 * @property {string} caption
 * @property {Timed} timed
 */

/** @param {{ data: Uint8ClampedArray<ArrayBuffer>, width: number }} pooled */
const toImage = ({ data, width }) => new ImageData(data, width);

/** @param {Slider} slider */
const windowOptions = (slider) => ({
  window: [slider('window'), slider('window')],
  strides: slider('stride'),
  padding: /** @type {const} */ ('same'),
});

/**
 * @param {'maxPool' | 'minPool' | 'averagePool'} name
 * @param {string} effect
 * @returns {Operator}
 */
const pooling = (name, effect) => (pp, image, slider) => {
  const options = windowOptions(slider);
  // All three make an image of an image, but TypeScript cannot call a union of generic functions.
  const call = () => pp[/** @type {'maxPool'} */ (name)](image, options);
  const pooled = toImage(call());
  return {
    image: pooled,
    timed: { name, call },
    value: `pp.${name}(image, ${literal(options)})`,
    caption: `${effect}, ${sizeOf(pooled)}`,
  };
};

/** @type {Operator} */
function brush(pp, image, slider) {
  const window = [slider('brushHeight'), slider('brushWidth')];
  const options = /** @type {const} */ ({ window, footprint: 'ellipse', padding: 'same' });
  const call = () => pp.maxPool(image, options);
  return {
    image: toImage(call()),
    timed: { name: 'maxPool', call },
    value: `pp.maxPool(image, ${literal(options)})`,
    caption: 'The brightest under a round brush',
  };
}

/** @type {Operator} */
function blur(pp, image, slider) {
  const square = (/** @type {number} */ side) =>
    /** @type {const} */ ({ window: [side, side], padding: 'same' });
  const blurBy = (/** @type {number} */ side) => () => pp.averagePool(image, square(side));
  const call = blurBy(slider('blur'));
  return {
    image: toImage(call()),
    timed: { name: 'averagePool', call, others: { '11×11': blurBy(11), '201×201': blurBy(201) } },
    value: `pp.averagePool(image, ${literal(square(slider('blur')))})`,
    caption: 'A box blur, by running sums',
  };
}

/** @type {Operator} */
function median(pp, image, slider) {
  const window = [slider('median'), slider('median')];
  const options = /** @type {const} */ ({ window, padding: 'same', border: 'edge' });
  const call = () => pp.medianPool(image, options);
  return {
    image: toImage(call()),
    timed: { name: 'medianPool', call },
    value: `pp.medianPool(image, ${literal(options)})`,
    caption: 'The middle value of each window, which drops noise and keeps edges',
  };
}

/**
 * @param {'opening' | 'closing'} name
 * @param {string} caption
 * @returns {Operator}
 */
const morphology = (name, caption) => (pp, image, slider) => {
  const window = [slider('disc'), slider('disc')];
  const options = /** @type {const} */ ({ window, footprint: 'ellipse' });
  const call = () => pp[name](image, options);
  return {
    image: toImage(call()),
    timed: { name, call },
    value: `pp.${name}(image, ${literal(options)})`,
    caption,
  };
};

/** @type {Operator} */
function maxUnpool(pp, image, slider) {
  const options = windowOptions(slider);
  const back = { outputSize: [image.height, image.width] };
  const pooled = pp.argMaxPool(image, options);
  const call = () => pp.maxUnpool(pooled, back);
  const unpooled = call();
  // Alpha was scattered like any other channel, which would hide most of the pixels.
  for (let i = 3; i < image.data.length; i += 4) unpooled.data[i] = image.data[i];
  return {
    image: toImage(unpooled),
    timed: { name: 'maxUnpool', call },
    steps: [
      `const pooled = pp.argMaxPool(image, ${literal(options)});`,
      `const unpooled = pp.maxUnpool(pooled, ${literal(back)});`,
      'for (let i = 3; i < image.data.length; i += 4) unpooled.data[i] = image.data[i]; // Alpha',
    ],
    value: 'unpooled',
    caption: 'Each maximum, put back where argmax found it',
  };
}

/**
 * How much brighter each pixel is than its surroundings. In plain brightness, every pixel of a
 * white sky would be a peak.
 * @param {Poolpack} pp
 * @param {ImageData} image
 */
function contrastOf(pp, { data: rgba, width, height }) {
  const grey = { data: new Float32Array(width * height), shape: [height, width] };
  for (let i = 0; i < grey.data.length; i++) {
    grey.data[i] = 0.3 * rgba[4 * i] + 0.6 * rgba[4 * i + 1] + 0.1 * rgba[4 * i + 2];
  }
  const around = pp.averagePool(grey, { window: [15, 15], padding: 'same' }).data;
  for (let i = 0; i < around.length; i++) grey.data[i] -= around[i];
  return grey;
}

const CONTRAST_CODE = `const { data: rgba, width, height } = image;
const luma = (_, i) => 0.3 * rgba[4 * i] + 0.6 * rgba[4 * i + 1] + 0.1 * rgba[4 * i + 2];
const grey = { data: new Float32Array(width * height).map(luma), shape: [height, width] };
const around = pp.averagePool(grey, { window: [15, 15], padding: 'same' }).data;
const contrast = { ...grey, data: grey.data.map((level, i) => level - around[i]) };`;

const MOST_MARKS = 200;

/** @type {Operator} */
function findPeaks(pp, image, slider) {
  const contrast = contrastOf(pp, image);
  const window = [slider('spacing'), slider('spacing')];
  const options = { window, threshold: slider('threshold') };
  const call = () => pp.findPeaks(contrast, options);
  const { data, shape } = call().coordinates;
  const length = Math.min(shape[0], MOST_MARKS);
  const ringed = length < shape[0] ? `; the best ${length} are ringed` : '';
  return {
    image,
    marks: Array.from({ length }, (_, i) => [data[2 * i + 1], data[2 * i]]),
    timed: { name: 'findPeaks', call },
    steps: [CONTRAST_CODE],
    value: `pp.findPeaks(contrast, ${literal(options)})`,
    caption: `Spots that outshine their surroundings: ${shape[0]}${ringed}`,
  };
}

/**
 * Makes an operator respect transparency, as an average does by itself.
 * @param {Operator} operator
 * @returns {Operator}
 */
const premultiplied = (operator) => (pp, image, slider) => {
  if (isOpaque(image)) return operator(pp, image, slider);
  const result = operator(pp, premultiply(new ImageData(image.data.slice(), image.width)), slider);
  const steps = [`${premultiply}`, 'premultiply(image);', ...(result.steps ?? [])];
  if (result.marks) return { ...result, image, steps };
  return {
    ...result,
    image: unpremultiply(result.image),
    steps: [`${unpremultiply}`, ...steps],
    value: `unpremultiply(${result.value})`,
  };
};

/**
 * Gives an operator a noisy copy of the picture.
 * @param {Operator} operator
 * @returns {Operator}
 */
const noisy = (operator) => (pp, image, slider) => {
  const share = slider('noise') / 100;
  const input = addNoise(new ImageData(image.data.slice(), image.width), share);
  const result = operator(pp, input, slider);
  const steps = [`${addNoise}`, `addNoise(image, ${share});`, ...(result.steps ?? [])];
  return { ...result, input, steps };
};

/** @type {Record<string, Operator>} */
export const operators = {
  maxPool: premultiplied(pooling('maxPool', 'The brightest of each window')),
  minPool: premultiplied(pooling('minPool', 'The darkest of each window')),
  averagePool: pooling('averagePool', 'The mean of each window'),
  brush: premultiplied(brush),
  blur,
  median: noisy(premultiplied(median)),
  opening: premultiplied(morphology('opening', 'Without bright details smaller than the disc')),
  closing: premultiplied(morphology('closing', 'Without dark details smaller than the disc')),
  maxUnpool: premultiplied(maxUnpool),
  findPeaks: premultiplied(findPeaks),
};
