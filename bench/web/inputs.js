// Seeded inputs, so that every entrant and every run sees the same data.
/** @import { Elements, Input, Job, View } from '../types.js' */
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

/** The kinds of data that every job is timed on. */
export const SPECIAL_DATA = Object.keys(PATTERNS);

/** A mask of bytes, 0 but for a few of 255. */
PATTERNS.specks = (x) => (x > 0.995 ? 0.999 : -1);

/** Five classes, so that most small windows repeat one. */
PATTERNS.labels = (x) => Math.round(2 * x) / 4;

/** A logistic tail, whose softmax follows Zipf's law as a vocabulary's does. */
PATTERNS.logits = (x) => 1.2 * Math.log((1 + x) / (1 - x));

export const ARRAYS = {
  float32: Float32Array,
  float16: Uint16Array,
  float64: Float64Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  bfloat16: Uint16Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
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

/** @param {import('../types.js').Numbers} patterns */
export const decodeBfloat16 = (patterns) =>
  new Float32Array(new Uint32Array(patterns).map((bits) => bits << 16).buffer);

/** @param {Float32Array} values they are rounded toward zero */
const encodeBfloat16 = (values) =>
  new Uint16Array(new Uint32Array(values.buffer).map((bits) => bits >>> 16));

/**
 * A source of uniform numbers in [-1, 1), each of which a float32 holds exactly.
 * @param {number} state any 32 bits but zeros
 */
export const uniformSource = (state) => () => {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >> 7) / 2 ** 24;
};

/**
 * Integers span their type's range, or the 24 bits of it that a float32 holds.
 * @param {Pick<Job, 'dtype' | 'shape' | 'pattern' | 'missing' | 'opaque'> & { options: { ignore?: number } }} job
 * @returns {Input}
 */
export function makeInput(job, element = PATTERNS[job.pattern ?? 'random']) {
  const { dtype, missing = 0 } = job;
  const Type = ARRAYS[dtype];
  const values = new Float32Array(product(job.shape));
  const uniform = uniformSource(0x2545f491);
  for (let i = 0; i < values.length; i++) values[i] = element(uniform(), i / values.length);
  if (!dtype.includes('float')) {
    const scale = 2 ** Math.min(8 * Type.BYTES_PER_ELEMENT - 1, 23);
    const offset = dtype.startsWith('u') ? scale : 0;
    for (let i = 0; i < values.length; i++) values[i] = Math.floor(values[i] * scale) + offset;
  }
  for (let i = 0; missing > 0 && i < values.length; i++) {
    if (Math.abs(uniform()) < missing) values[i] = job.options.ignore ?? NaN;
  }
  for (let i = 3; job.opaque && i < values.length; i += 4) values[i] = 255;
  if (dtype === 'float32') return { data: values, values };
  if (dtype.endsWith('float16')) {
    const data = (dtype === 'float16' ? encodeFloat16 : encodeBfloat16)(values);
    return { data, values: (dtype === 'float16' ? decodeFloat16 : decodeBfloat16)(data) };
  }
  const numbers = dtype.endsWith('int64') ? Array.from(values, BigInt) : values;
  return { data: Reflect.construct(Type, [numbers]), values };
}

/**
 * Spreads dense elements out to where a view finds them.
 * @type {(data: Elements, shape: number[], view: View) => Elements}
 */
export function spread(data, shape, { steps, offset }) {
  const last = shape.reduce((sum, size, axis) => sum + (size - 1) * steps[axis], offset);
  const array = Reflect.construct(data.constructor, [last + 1]);
  let next = 0;
  /** @type {(axis: number, at: number) => void} */
  const place = (axis, at) => {
    if (axis === shape.length) array[at] = data[next++];
    else for (let i = 0; i < shape[axis]; i++) place(axis + 1, at + i * steps[axis]);
  };
  place(0, offset);
  return array;
}
