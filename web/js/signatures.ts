// What each operator takes and gives.
import * as check from './checks.js';
import type { Check } from './checks.js';
import { oneOf, wrongKind } from './errors.js';
import type { OperatorName } from './glue.js';

export interface Signature {
  /** Every option but `out`. The first is the example in messages. */
  readonly options: Record<string, Check>;
  readonly required?: readonly string[];
  /** The names of the results, if there are two. */
  readonly pair?: readonly [string, string];
  /** Which result holds indices: the first or the second. */
  readonly indices?: 0 | 1;
  /** The result is a number, unless this option or `keepDims` is given. */
  readonly axisOption?: string;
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

const layout = check.enumerator(['nhwc', 'nchw'], 1);
export const CHANNELS_LAST = 1;

const indexType: Check = (value, name) => check.word(['int32', 'uint8'], value, name);
const resultType: Check = (value, name) => check.word(['float32', 'float16'], value, name);
const limit: Check = (value, name) => (value === Infinity ? undefined : check.integer(value, name));

const windowOptions = {
  window: check.integers,
  strides: check.perAxis,
  dilations: check.perAxis,
  padding,
  ceilMode: check.flag,
  layout,
};
const poolOptions = { ...windowOptions, clamp: check.bounds };
const argPoolOptions = {
  ...windowOptions,
  indexing: check.enumerator(['plane', 'flat', 'window']),
};

const pool = (options: Record<string, Check>): Signature => ({ options, required: ['window'] });

const adaptivePool: Signature = {
  options: { outputSize: check.integers, layout },
  required: ['outputSize'],
};

const reduce: Signature = {
  options: { axes: check.axes, keepDims: check.flag, mask: check.unchecked },
  axisOption: 'axes',
};

const argReduce: Signature = {
  options: { axis: check.integer, keepDims: check.flag, indexType },
  indices: 0,
  axisOption: 'axis',
};

const softmax: Signature = { options: { axis: check.integer, resultType }, inPlace: true };

export const SIGNATURES: Record<OperatorName, Signature> = {
  maxPool: pool(poolOptions),
  minPool: pool(poolOptions),
  averagePool: pool({ ...poolOptions, countPadding: check.flag }),
  l2Pool: pool(windowOptions),
  argMaxPool: { ...pool(argPoolOptions), pair: ['values', 'indices'], indices: 1 },
  maxUnpool: {
    options: { outputSize: check.integers, fill: check.number, ...argPoolOptions },
    required: ['outputSize'],
  },
  adaptiveMaxPool: adaptivePool,
  adaptiveMinPool: adaptivePool,
  adaptiveAveragePool: adaptivePool,
  reduceMax: reduce,
  reduceMin: reduce,
  reduceMean: reduce,
  argMax: argReduce,
  argMin: argReduce,
  topK: {
    options: { k: check.integer, axis: check.integer, largest: check.flag, resultType },
    required: ['k'],
    pair: ['values', 'indices'],
    indices: 1,
  },
  softmax,
  logSoftmax: softmax,
  envelope: {
    options: { buckets: check.integer, bucketSize: check.integer, axis: check.integer },
    pair: ['min', 'max'],
  },
  findPeaks: {
    options: { window: check.integers, layout, threshold: check.number, limit },
    required: ['window'],
    pair: ['values', 'coordinates'],
    indices: 1,
  },
  labelMap: {
    options: { size: check.integers, layout, alignCorners: check.flag, indexType },
    required: ['size'],
    indices: 0,
  },
  fill: {
    options: { value: check.colour, start: check.integers, size: check.integers },
    required: ['value'],
  },
  pad: { options: { padding: check.pads, value: check.colour }, required: ['padding'] },
};
