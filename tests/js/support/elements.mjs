// Element types, with nothing of Node, since the benchmark takes the reference into browsers.
import { fromHalf } from '../conformance/compare.mjs';

export const isFloat = (dtype) => dtype.startsWith('float');
export const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

export const LIMITS = {
  uint8: [0, 2 ** 8 - 1],
  int8: [-(2 ** 7), 2 ** 7 - 1],
  uint16: [0, 2 ** 16 - 1],
  int16: [-(2 ** 15), 2 ** 15 - 1],
  uint32: [0, 2 ** 32 - 1],
  int32: [-(2 ** 31), 2 ** 31 - 1],
};

export const numbersOf = ({ data, dtype }) =>
  Array.from(data, dtype === 'float16' ? fromHalf : Number);
