// What an argument is for decides which types it may have, and how a plain array is read.
import { isBigInt, isHalf, type Kind } from './elements.js';

export interface Role {
  readonly accepts: (kind: Kind) => boolean;
  /** The type of a `Uint16Array` that states none. Without one, that is an error. */
  readonly uint16Means?: string;
  /** How a plain array is read. Without this, that is an error. */
  readonly listAs?: 'float64' | 'float32' | 'int32' | 'indices' | 'mask' | 'length';
  readonly isWritten?: boolean;
  /** Whether a copy of its elements will not do. */
  readonly isInPlace?: boolean;
  /** The fastest way from the numbers in `data`, of a refused kind, to an accepted one. */
  readonly conversion?: (from: Kind) => string;
}

const fromBigInts = (Class: string) => `new ${Class}(data.length).map((_, i) => Number(data[i]))`;

export const VALUES: Role = { accepts: () => true, listAs: 'float64' };

/** The input of an operator that counts equal elements. */
export const LABELS: Role = {
  accepts: (kind) => kind.isInteger,
  listAs: 'int32',
  conversion: () => 'new Int32Array(data), which drops fractions',
};

/** The input of an operator that computes in `float32`. */
export const FLOATS: Role = {
  accepts: (kind) => !kind.isInteger && kind.size <= 4,
  listAs: 'float32',
  conversion: (from) =>
    (isBigInt(from) ? fromBigInts('Float32Array') : 'new Float32Array(data)') +
    (from.size > 2 ? ', which rounds to 24 bits' : ''),
};

export const INDICES: Role = {
  accepts: (kind) => kind.isIndex,
  uint16Means: 'uint16',
  listAs: 'indices',
  // A plain array's entries are checked, where a typed array would truncate or wrap them.
  conversion: (from) =>
    from.isInteger && from.size < 4 ? 'new Int32Array(data)' : 'Array.from(data)',
};

export const MASK: Role = {
  accepts: (kind) => kind.isInteger,
  uint16Means: 'uint16',
  listAs: 'mask',
  conversion: () => 'new Uint8Array(data.length).map((_, i) => (data[i] ? 1 : 0))',
};

export const VIEWED: Role = { accepts: () => true, listAs: 'length', isInPlace: true };
export const FILLED: Role = { accepts: VALUES.accepts, isWritten: true, isInPlace: true };

const outOf = (uint16Means: string): Role => ({ ...FILLED, uint16Means });
const [OUT, FLOAT16_OUT, BFLOAT16_OUT] = ['uint16', 'float16', 'bfloat16'].map(outOf);

/** That of an `out` for a result of a type. */
export const outRole = (type: string): Role =>
  isHalf(type) ? (type === 'float16' ? FLOAT16_OUT : BFLOAT16_OUT) : OUT;
