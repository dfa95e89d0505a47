// What each operator takes and gives.
import * as check from './checks.js';
import type { Check } from './checks.js';
import { oneOf, wrongKind } from './errors.js';
import type { OperatorName } from './glue.js';
import { FILLED, FLOATS, type Role } from './roles.js';

/** `values` have the input's type, and so have `means` of floats. */
export type Content = 'values' | 'means' | 'indices';

export interface Results {
  readonly contents: readonly Content[];
  /** Puts several results into their object. */
  readonly pack?: (...results: unknown[]) => object;
}

export interface Signature {
  /** The first is the example in messages. */
  readonly options: Record<string, Check>;
  readonly required?: readonly string[];
  /** Values of any type, by default. */
  readonly input?: Role;
  /** One tensor of values, by default. */
  readonly results?: Results;
  /** The results if the option `indices` is true. */
  readonly resultsWithIndices?: Results;
  /** The option that may be a mask. */
  readonly maskOption?: string;
  /** The option that may be a list of any length. */
  readonly listOption?: string;
  /** The result is a number, unless this option or `keepDims` is given. */
  readonly axisOption?: string;
  /** The option with an entry for each axis that is pooled. */
  readonly spatialOption?: string;
  /** Whether `out` may be the input itself. */
  readonly inPlace?: boolean;
}

const RULES = ['valid', 'same', 'same-lower'];
const paddingRule = check.enumerator(RULES);

const padding: Check = (value, name, checked) => {
  if (typeof value === 'number') return check.integer(value, name);
  if (check.isList(value)) return check.pads(value, name, checked, 1);
  if (typeof value !== 'string') throw wrongKind(name, `a number, a list, ${oneOf(RULES)}`, value);
  checked.paddingRule = paddingRule(value, name);
  return undefined;
};

const footprint: Check = (value, name, checked) => {
  if (typeof value !== 'string') return value;
  checked.ellipse = check.word(['ellipse'], value, name) === 'ellipse';
  return undefined;
};

const layout = check.enumerator(['nhwc', 'nchw'], 1);
export const CHANNELS_LAST = 1;

export const INDEXINGS = ['plane', 'flat', 'window'];
export const indexing = check.enumerator(INDEXINGS);

const indexType: Check = (value, name) => check.word(['int32', 'uint8'], value, name);
const resultType: Check = (value, name) => check.word(['float32', 'float16'], value, name);
const limit: Check = (value, name) => (value === Infinity ? undefined : check.integer(value, name));
const ignore = check.number;
const axis = check.integer;
const out = check.unchecked;

const indicesOnly: Results = { contents: ['indices'] };
const ranked: Results = {
  contents: ['values', 'indices'],
  pack: (values, indices) => ({ values, indices }),
};

const windowOptions = {
  window: check.integers,
  strides: check.perAxis,
  dilations: check.perAxis,
  padding,
  ceilMode: check.flag,
  layout,
};
const poolOptions = { ...windowOptions, clamp: check.bounds, ignore };
const argPoolOptions = {
  ...windowOptions,
  indexing,
  ignore,
};

const pool = (options: Record<string, Check>): Signature => ({
  options: { ...options, out },
  required: ['window'],
  spatialOption: 'window',
});

const extremePool: Signature = { ...pool({ ...poolOptions, footprint }), maskOption: 'footprint' };
const argPool: Signature = { ...pool(argPoolOptions), results: ranked };

const adaptivePool: Signature = {
  options: { outputSize: check.integers, layout, ignore, out },
  required: ['outputSize'],
  spatialOption: 'outputSize',
};

const reduce: Signature = {
  options: { axes: check.axes, keepDims: check.flag, mask: check.unchecked, ignore, out },
  maskOption: 'mask',
  axisOption: 'axes',
};

const argReduce: Signature = {
  options: { axis, keepDims: check.flag, indexType, ignore, out },
  results: indicesOnly,
  axisOption: 'axis',
};

const softmax: Signature = {
  options: { axis, temperature: check.number, resultType, out },
  input: FLOATS,
  inPlace: true,
};

export const SIGNATURES: Record<OperatorName, Signature> = {
  maxPool: extremePool,
  minPool: extremePool,
  averagePool: pool({ ...poolOptions, countPadding: check.flag, alpha: check.flag }),
  l2Pool: { ...pool(windowOptions), input: FLOATS },
  argMaxPool: argPool,
  argMinPool: argPool,
  maxUnpool: {
    options: { outputSize: check.integers, fill: check.number, ...argPoolOptions, out },
    required: ['outputSize'],
    spatialOption: 'outputSize',
  },
  adaptiveMaxPool: adaptivePool,
  adaptiveMinPool: adaptivePool,
  adaptiveAveragePool: { ...adaptivePool, options: { ...adaptivePool.options, alpha: check.flag } },
  reduceMax: reduce,
  reduceMin: reduce,
  reduceMean: { ...reduce, results: { contents: ['means'] } },
  argMax: argReduce,
  argMin: argReduce,
  topK: {
    options: { k: check.integer, axis, largest: check.flag, resultType, ignore, out },
    required: ['k'],
    results: ranked,
  },
  softmax,
  logSoftmax: softmax,
  envelope: {
    options: {
      buckets: check.integer,
      bucketSize: check.integer,
      edges: check.manyIntegers(2),
      axis,
      indices: check.flag,
      ignore,
      out,
    },
    listOption: 'edges',
    results: { contents: ['values', 'values'], pack: (min, max) => ({ min, max }) },
    resultsWithIndices: {
      contents: ['values', 'values', 'indices', 'indices'],
      pack: (min, max, minIndices, maxIndices) => ({ min, max, minIndices, maxIndices }),
    },
  },
  findPeaks: {
    options: {
      window: check.integers,
      layout,
      threshold: check.number,
      limit,
      plateaus: check.enumerator(['all', 'first']),
      largest: check.flag,
      ignore,
    },
    required: ['window'],
    results: { ...ranked, pack: (values, coordinates) => ({ values, coordinates }) },
  },
  labelMap: {
    options: {
      size: check.integers,
      layout,
      alignCorners: check.flag,
      indexType,
      labels: check.manyIntegers(1),
      threshold: check.number,
      background: (value, name) => check.wideInteger(check.number(value, name), name),
      out,
    },
    required: ['size'],
    input: FLOATS,
    listOption: 'labels',
    results: indicesOnly,
  },
  fill: {
    options: { value: check.colour, start: check.integers, size: check.integers },
    required: ['value'],
    input: FILLED,
    listOption: 'value',
    results: { contents: [] },
  },
  pad: {
    options: { padding: check.pads, value: check.colour, out },
    required: ['padding'],
    listOption: 'value',
  },
};
