// How to say what an operator takes and gives, and the options of more than one family.
import * as check from '../checks.js';
import type { Check, Checked } from '../checks.js';
import { type Content, LINEAR, POSITIONS } from '../contents.js';
import { wrongKind } from '../errors.js';
import type { Role } from '../roles.js';

/** The members of a result that is an object of tensors, in the order of the bindings' slots. */
export interface Members {
  readonly keys: readonly string[];
  readonly contents: readonly Content[];
}

export const members = (contents: Record<string, Content>): Members => ({
  keys: Object.keys(contents),
  contents: Object.values(contents),
});

export interface Signature {
  /** The first is the example in messages. */
  readonly options: Record<string, Check>;
  readonly required?: readonly string[];
  /** Values of any type, by default. */
  readonly input?: Role;
  /** What its one result holds: elements of the input, by default. */
  readonly result?: Content;
  /** For an operator with several results. */
  readonly members?: (options: Checked) => Members;
  /** The option that may be a tensor or a list of any length. */
  readonly extraOption?: string;
  /** The result is a number, unless this option or `keepDims` is given. */
  readonly axisOption?: 'axis' | 'axes';
  /** The option with an entry for each axis that is pooled. */
  readonly spatialOption?: string;
  /** Whether `out` may be the input itself. */
  readonly inPlace?: boolean;
  /** Whether the size of its results depends on the data. */
  readonly isUnsized?: boolean;
}

/** The members `values` and `indices`, or what else the positions are called. */
export function ranked(values: Content, positions = 'indices'): () => Members {
  const both = members({ values, [positions]: POSITIONS });
  return () => both;
}

export const ignore = check.number;
export const out = check.unchecked;

export const layout = check.enumerator(['nhwc', 'nchw'], 1);
export const CHANNELS_LAST = 1;

export const indexType: Check = (value, name) => check.word(['int32', 'uint8'], value, name);

const WIDE_FLOATS = ['float32', 'float64'];
export const resultType: Check = (value, name) => check.word(WIDE_FLOATS, value, name);

const borders = check.enumerator(['none', 'edge', 'symmetric', 'mirror', 'wrap']);

export const border: Check<number> = (value, name) => {
  if (typeof value !== 'string' || value.toLowerCase() !== 'reflect') return borders(value, name);
  throw new RangeError(
    `${name} 'reflect' can mean two things: use 'symmetric' (c b a | a b c) for that of SciPy ` +
      "and OpenCV, or 'mirror' (d c b | a b c) for that of NumPy, PyTorch and ONNX",
  );
};

export const ddof: Check = (value, name) => {
  if (typeof value === 'number') return check.integer(value, name);
  throw wrongKind(name, '0 (a population, as in NumPy) or 1 (a sample, as in pandas)', value);
};

export const fraction: Check = (value, name) => {
  if (typeof value !== 'number') throw wrongKind(name, 'a number from 0 to 1', value);
  return value;
};

export const method = check.enumerator(['linear', 'lower', 'higher'], LINEAR);
