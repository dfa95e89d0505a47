// Element types, with nothing of Node, since the benchmark takes the reference into browsers.
import { fromBfloat, fromHalf } from '../conformance/compare.mjs';

export const isFloat = (dtype) => dtype.includes('float');
export const isBigInt = (dtype) => dtype.endsWith('int64');
/** Whether its arrays hold something other than numbers. */
export const isEncoded = (dtype) => dtype.endsWith('float16') || isBigInt(dtype);
export const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

/** For 64-bit integers, a power of two stands for the highest value. */
export const LIMITS = {
  uint8: [0, 2 ** 8 - 1],
  int8: [-(2 ** 7), 2 ** 7 - 1],
  uint16: [0, 2 ** 16 - 1],
  int16: [-(2 ** 15), 2 ** 15 - 1],
  uint32: [0, 2 ** 32 - 1],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint64: [0, 2 ** 64],
  int64: [-(2 ** 63), 2 ** 63],
};

/** The significant bits of each float, its least number above 0, and where it overflows. */
export const PRECISIONS = {
  float16: [11, 2 ** -24, 2 ** 16],
  bfloat16: [8, 2 ** -133, 2 ** 128],
  float32: [24, 2 ** -149, 2 ** 128],
  float64: [53, 2 ** -1074, Infinity],
};

/** The nearest number of a float type, with ties to even. Other types leave it as it is. */
export function rounded(value, dtype) {
  if (!isFloat(dtype) || dtype === 'float64' || !Number.isFinite(value)) return value;
  const [bits, tiniest, overflow] = PRECISIONS[dtype];
  let unit = tiniest;
  while (Math.abs(value) >= unit * 2 ** bits) unit *= 2;
  // A double this large has no bits below the unit.
  const nearest = Math.abs(value) + unit * 2 ** 52 - unit * 2 ** 52;
  return Math.sign(value) * (nearest < overflow ? nearest : Infinity);
}

export const numbersOf = ({ data, dtype }) =>
  Array.from(data, { float16: fromHalf, bfloat16: fromBfloat }[dtype] ?? Number);
