// Makes and compares tensors, with no code from the package.
import assert from 'node:assert/strict';

import { ARRAYS, fromHalf } from '../conformance/compare.mjs';
import { isBigInt, LIMITS, numbersOf, product } from './elements.mjs';

export * from './elements.mjs';

let halves;

/** Only for numbers that `float16` holds exactly. */
function toHalf(value) {
  halves ??= new Map(Array.from({ length: 0x7e01 }, (_, bits) => [fromHalf(bits), bits]));
  return halves.get(Math.abs(value)) | (value < 0 || Object.is(value, -0) ? 0x8000 : 0);
}

const toBfloat = (value) => new Uint32Array(Float32Array.of(value).buffer)[0] >>> 16;
const toBigInt = (dtype) => (value) => BigInt(value) - (value === LIMITS[dtype][1] ? 1n : 0n);
const ENCODERS = {
  float16: toHalf,
  bfloat16: toBfloat,
  int64: toBigInt('int64'),
  uint64: toBigInt('uint64'),
};

/** The type must hold the numbers exactly. */
export function tensor(dtype, shape, numbers) {
  const data = ARRAYS[dtype].from(dtype in ENCODERS ? numbers.map(ENCODERS[dtype]) : numbers);
  return { data, shape, dtype };
}

export const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** Applies `change` to a tensor, or to each of a pair. */
export const mapTensors = (result, change) =>
  'shape' in result
    ? change(result)
    : Object.fromEntries(
        Object.entries(result).map(([key, part]) => [
          key,
          key === 'indexing' ? part : change(part),
        ]),
      );

export function toResident(pp, { data, shape, dtype }) {
  const resident = pp.alloc(dtype, shape);
  resident.data.set(data);
  return resident;
}

/** A tensor for `out`, full of a pattern that shows which elements were not written. */
export function dirty({ shape, dtype }) {
  const data = new ARRAYS[dtype](product(shape));
  bytesOf(data).fill(0x5a);
  return { data, shape, dtype };
}

function assertNumber(got, want, slack, label) {
  if (Object.is(got, want) || (slack > 0 && Math.abs(got - want) <= slack)) return;
  assert.fail(`${label()}: got ${got}, want ${want}`);
}

/** Compares a result with the reference's: `{ numbers, shape, dtype, slack? }`, or a pair. */
export function assertMatches(got, want, label) {
  if (!('numbers' in want)) {
    const tensors = Object.keys(got).filter((key) => key !== 'indexing');
    assert.deepEqual(tensors, Object.keys(want), label);
    for (const key in want) assertMatches(got[key], want[key], `${label} ${key}`);
    return;
  }
  if (want.isNumber) assert.equal(typeof got, isBigInt(want.dtype) ? 'bigint' : 'number', label);
  else assert.deepEqual([got.dtype, got.shape], [want.dtype, want.shape], label);
  const numbers = want.isNumber ? [Number(got)] : numbersOf(got);
  assert.equal(numbers.length, want.numbers.length, label);
  want.numbers.forEach((x, i) =>
    assertNumber(numbers[i], x, want.slack?.[i], () => `${label}, element ${i}`),
  );
}
