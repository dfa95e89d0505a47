// Where the elements of a view lie.
import * as check from './checks.js';
import { show, wrongKind, wrongValue } from './errors.js';
import type { Operand } from './operand.js';

export function denseStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => check.elementCount(shape.slice(axis + 1)));
}

export const stridesOf = ({ strides, shape }: Operand) => strides ?? denseStrides(shape);

/** The lowest and the highest position of an element, counted from the first. */
function reach(shape: readonly number[], strides: readonly number[]): [number, number] {
  let [low, high] = [0, 0];
  for (let axis = 0; axis < shape.length; axis++) {
    const distance = strides[axis] * (shape[axis] - 1);
    if (distance < 0) low += distance;
    else high += distance;
  }
  return [low, high];
}

/** One number is the step of the first axis. */
function listOfStrides(given: unknown, dense: readonly number[], name: string): number[] {
  if (check.isList(given)) return check.list(given, name, check.wideInteger, 0);
  if (typeof given !== 'number' && typeof given !== 'bigint') {
    throw wrongKind(name, 'an integer, or a list with one for each axis', given);
  }
  return [check.wideInteger(given, name), ...dense.slice(1)];
}

/** Gives an operand the strides and the offset that its user stated. */
export function applyStrides(operand: Operand, given: unknown, offset: unknown): void {
  const { shape, length, name } = operand;
  if (check.elementCount(shape) === 0) return;
  const start = offset === undefined ? 0 : check.wideInteger(offset, `${name}.offset`);
  const dense = denseStrides(shape);
  const stated = listOfStrides(given, dense, `${name}.strides`);

  const isDense = shape.every((size, axis) => size === 1 || (stated[axis] ?? 1) === dense[axis]);
  // TensorFlow.js leaves out the last entry of dense strides.
  if (stated.length > shape.length || (stated.length < shape.length && !isDense)) {
    const need = `a list with one entry for each axis of ${show(shape)}`;
    throw wrongValue(`${name}.strides`, need, stated);
  }

  const strides = isDense ? dense : shape.map((size, axis) => (size === 1 ? 0 : stated[axis]));
  const [low, high] = reach(shape, strides);
  if (start + low < 0 || start + high >= length) {
    throw new RangeError(
      `${name} reaches elements ${start + low} to ${start + high}, but its data has ${length}; ` +
        `its shape is ${show(shape)}, its strides ${show(stated)} and its offset ${start}. ` +
        'Strides and offset count elements, not bytes',
    );
  }
  operand.offset = start;
  if (!isDense) operand.strides = strides;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The bytes that an operand lies in: runs of `width`, which start a multiple of `pitch` apart. */
function extent({ shape, strides, offset, address, data, kind: { size } }: Operand) {
  const first = (address || data.byteOffset) + offset * size;
  let [width, pitch] = [strides ? size : size * check.elementCount(shape), 0];
  if (!strides) return { first, begin: first, end: first + width, width, pitch };
  strides.forEach((stride, axis) => {
    if (Math.abs(stride) === 1) width += size * (shape[axis] - 1);
    else pitch = gcd(pitch, size * Math.abs(stride));
  });
  const [low, high] = reach(shape, strides);
  return { first, begin: first + low * size, end: first + (high + 1) * size, width, pitch };
}

/**
 * Whether two `SharedArrayBuffer` objects are one memory, which only a write can tell. The byte
 * `at` must lie in an element of `written`, and in both buffers.
 */
function areAliases(written: Operand, other: Operand, at: number): boolean {
  const [mine, theirs] = [written, other].map(({ buffer }) => new Uint8Array(buffer, at, 1));
  const saved = Atomics.load(mine, 0);
  // Several values, since another thread may happen to write one of them.
  const follows = [0x5a, 0xa5, 0x3c, 0xc3].every(
    (probe) => Atomics.store(mine, 0, probe) === Atomics.load(theirs, 0),
  );
  Atomics.store(mine, 0, saved);
  return follows;
}

/**
 * Whether the spans of two located operands meet, unless they are different channels of one wider
 * tensor. The core has the same rule, but cannot see where plain arrays are.
 */
export function overlap(out: Operand, other: Operand): boolean {
  if (out.address && other.address) return meet(out, other);
  // Only a shared memory can also be seen through a buffer that is not its own.
  if ((out.address && !out.isShared) || (other.address && !other.isShared)) return false;
  if (out.buffer === other.buffer) return meet(out, other);
  if (!out.isShared || !other.isShared) return false;
  return meet(out, other) && areAliases(out, other, extent(out).begin);
}

/** Whether two operands would overlap if they lay in one memory. */
function meet(first: Operand, second: Operand): boolean {
  if (first.shape.includes(0) || second.shape.includes(0)) return false;
  let [a, b] = [extent(first), extent(second)];
  if (a.begin > b.begin) [a, b] = [b, a];
  if (a.end <= b.begin) return false;
  const pitch = gcd(a.pitch, b.pitch);
  if (pitch === 0) return true;
  const shift = (b.begin - a.begin) % pitch;
  return shift < a.width || shift + b.width > pitch;
}

/** Whether two operands that overlap are the same elements in the same order. */
export function coincide(a: Operand, b: Operand): boolean {
  const steps = ({ strides, shape }: Operand) =>
    String(strides?.filter((_, axis) => shape[axis] > 1));
  return (
    a.kind.code === b.kind.code && extent(a).first === extent(b).first && steps(a) === steps(b)
  );
}
