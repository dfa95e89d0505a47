// Seeded inputs, so that every entrant and every run sees the same data.
/** @import { Input, Job } from '../types.js' */
import { product } from './geometry.js';

/**
 * Each gives an element from a uniform number in [-1, 1) and its position in [0, 1).
 * @type {Record<string, (uniform: number, position: number) => number>}
 */
export const PATTERNS = {
  random: (x) => x,
  'half zeros': (x) => Math.max(x, 0),
  // Nothing is positive, so nearly every maximum hangs on the sign of a zero.
  'half -0': (x) => Math.min(x, -0),
  'half -Infinity': (x) => (x < 0 ? -Infinity : x),
  ascending: (_, position) => 2 * position - 1,
  descending: (_, position) => 1 - 2 * position,
  '1% NaN': (x) => (Math.abs(x) < 0.01 ? NaN : x),
};

const INTEGERS = {
  uint8: { Type: Uint8Array, scale: 128, offset: 128 },
  int8: { Type: Int8Array, scale: 128, offset: 0 },
  int16: { Type: Int16Array, scale: 32768, offset: 0 },
};

/**
 * The values of finite float16 bit patterns.
 * @param {import('../types.js').Numbers} patterns
 */
export function decodeFloat16(patterns) {
  // In a float32's place, a float16's bits are 2^112 too small: the two biases differ by 112.
  const bits = new Uint32Array(patterns).map((h) => ((h & 0x8000) << 16) | ((h & 0x7fff) << 13));
  return new Float32Array(bits.buffer).map((value) => value * 2 ** 112);
}

/** @param {Float32Array} values within float16's range; they are rounded toward zero */
function encodeFloat16(values) {
  const bits = new Uint32Array(values.map((value) => value * 2 ** -112).buffer);
  return new Uint16Array(bits.map((b) => ((b >>> 16) & 0x8000) | ((b >>> 13) & 0x7fff)));
}

/**
 * @param {Job} job
 * @returns {Input}
 */
export function makeInput({ dtype, shape, pattern = 'random' }) {
  const element = PATTERNS[pattern];
  const values = new Float32Array(product(shape));
  let state = 0x2545f491;
  for (let i = 0; i < values.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[i] = element((state >> 7) / 2 ** 24, i / values.length);
  }
  if (dtype === 'float32') return { data: values, values };
  if (dtype === 'float16') {
    const data = encodeFloat16(values);
    return { data, values: decodeFloat16(data) };
  }
  const { Type, scale, offset } = INTEGERS[dtype];
  const integers = values.map((x) => Math.floor(x * scale) + offset);
  return { data: new Type(integers), values: integers };
}
