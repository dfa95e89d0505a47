// Like most hand-written loops, those in this folder take no care over NaN or the sign of zero.
/** @import { Elements } from '../../types.js' */
/** @import { Combine } from './types.js' */

/**
 * Engines differ on whether a comparison or a builtin is faster, so both get a try.
 * @type {Record<'max' | 'min' | 'sum', Combine[]>}
 */
export const COMBINERS = {
  max: [(a, b) => (b > a ? b : a), Math.max],
  min: [(a, b) => (b < a ? b : a), Math.min],
  sum: [(a, b) => a + b],
};

/** @type {(like: Elements, length: number) => Elements} */
export const newArray = (like, length) => Reflect.construct(like.constructor, [length]);

/**
 * Puts an element in its place among the best so far, which are in order, and drops the last.
 * @type {(values: Elements, indices: Int32Array, value: number, index: number) => void}
 */
export function insertRanked(values, indices, value, index) {
  let at = values.length - 1;
  for (; at > 0 && values[at - 1] < value; at--) {
    values[at] = values[at - 1];
    indices[at] = indices[at - 1];
  }
  values[at] = value;
  indices[at] = index;
}
