// The operators on images. Each calls poolpack, and says what it called.
/** @import { Poolpack, Tensor } from 'poolpack' */
import { literal, sizeOf } from './format.js';

/**
 * @typedef {(name: string) => number} Slider Gives the value of the slider of that name.
 * @typedef {{ image: ImageData, marks?: number[][], code: string, caption: string }} Result
 * @typedef {(pp: Poolpack, image: ImageData, slider: Slider) => Result} Operator
 */

/** @param {Tensor<Uint8ClampedArray<ArrayBuffer>>} tensor */
const toImage = ({ data, shape }) => new ImageData(data, shape[1], shape[0]);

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
  const pooled = toImage(pp[name](image, options));
  return {
    image: pooled,
    code: `pp.${name}(image, ${literal(options)});`,
    caption: `${effect}, ${sizeOf(pooled)}`,
  };
};

/** @type {Operator} */
function maxUnpool(pp, image, slider) {
  const options = windowOptions(slider);
  const back = { outputSize: [image.height, image.width], layout: /** @type {const} */ ('nhwc') };
  const pooled = pp.argMaxPool(image, options);
  const unpooled = pp.maxUnpool(pooled, back);
  // Alpha was scattered like any other channel, which would hide most of the pixels.
  pp.fill(unpooled, { value: 255, start: [0, 0, 3] });
  return {
    image: toImage(unpooled),
    code: [
      `const pooled = pp.argMaxPool(image, ${literal(options)});`,
      `pp.maxUnpool(pooled, ${literal(back)});`,
    ].join('\n'),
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
  const data = new Float32Array(width * height);
  for (let i = 0; i < data.length; i++) {
    data[i] = 0.3 * rgba[4 * i] + 0.6 * rgba[4 * i + 1] + 0.1 * rgba[4 * i + 2];
  }
  const shape = [height, width];
  const surroundings = pp.averagePool({ data, shape }, { window: [15, 15], padding: 'same' }).data;
  for (let i = 0; i < data.length; i++) data[i] -= surroundings[i];
  return { data, shape };
}

/** @type {Operator} */
function findPeaks(pp, image, slider) {
  const window = [slider('spacing'), slider('spacing')];
  const options = { window, threshold: slider('threshold'), limit: 200 };
  const { data, shape } = pp.findPeaks(contrastOf(pp, image), options).coordinates;
  const marks = Array.from({ length: shape[0] }, (_, i) => [data[2 * i + 1], data[2 * i]]);
  return {
    image,
    marks,
    code: `pp.findPeaks(contrast, ${literal(options)});`,
    caption: `Spots that outshine their surroundings: ${marks.length}`,
  };
}

/** @type {Record<string, Operator>} */
export const operators = {
  maxPool: pooling('maxPool', 'The brightest of each window'),
  minPool: pooling('minPool', 'The darkest of each window'),
  averagePool: pooling('averagePool', 'The mean of each window'),
  maxUnpool,
  findPeaks,
};
