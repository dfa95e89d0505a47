// Points, offsets, and tensors whose elements are worked out only when they are read.
import { isEncoded, numbersOf, product } from '../elements.mjs';

export const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const offset = (shape, point) => point.reduce((at, x, axis) => at * shape[axis] + x, 0);
export const inside = (shape, point) => point.every((x, axis) => x >= 0 && x < shape[axis]);
export const sides = (pad) => (Array.isArray(pad) ? pad : [pad, pad]);

/** Every way to take one entry from each list, in row-major order. */
export const combine = (lists) =>
  lists.reduce((heads, list) => heads.flatMap((head) => list.map((x) => [...head, x])), [[]]);
export const pointAt = (shape, i) =>
  shape.map((size, axis) => Math.floor(i / product(shape.slice(axis + 1))) % size);
export const points = (shape) => combine(shape.map((size) => range(0, size)));

/** The offsets of `combine(lists)`, with NaN for a point outside the shape. */
export function offsetsOf(shape, lists) {
  let offsets = [0];
  lists.forEach((list, axis) => {
    const [outer, size] = [offsets, shape[axis]];
    offsets = [];
    for (const at of outer)
      for (const c of list) offsets.push(c >= 0 && c < size ? at * size + c : NaN);
  });
  return offsets;
}

/** The coordinate that a border copies to `c`. Without one, that is `c`. */
export function bordered(c, size, border) {
  if (border === 'edge') return Math.min(Math.max(c, 0), size - 1);
  const period = { symmetric: 2 * size, mirror: Math.max(2 * size - 2, 1), wrap: size }[border];
  if (period === undefined) return c;
  const phase = ((c % period) + period) % period;
  return phase < size ? phase : period - phase - (border === 'symmetric' ? 1 : 0);
}

/** A tensor's numbers, not copied unless they must be decoded. */
export const elementsOf = (x) => x.numbers ?? (isEncoded(x.dtype) ? numbersOf(x) : x.data);

/** Keeps what a function gave for each key. */
export function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

/** `element` takes a point and its offset, and gives a value, or a value and its slack. */
export function build(shape, dtype, element) {
  const at = (i) => element(pointAt(shape, i), i);
  let all, numbers, slack;
  const column = (n) => (all ??= range(0, product(shape)).map(at)).map((pair) => pair[n]);
  return {
    shape,
    dtype,
    at,
    get numbers() {
      return (numbers ??= column(0));
    },
    get slack() {
      return (slack ??= column(1));
    },
  };
}

/** Reads `x` at the points of a box, given as one list of coordinates for each axis. */
export function reader(x) {
  const numbers = elementsOf(x);
  return (lists) => offsetsOf(x.shape, lists).map((at) => numbers[at]);
}
