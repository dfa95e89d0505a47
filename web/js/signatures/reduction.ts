import * as check from '../checks.js';
import type { Check, Checked } from '../checks.js';
import {
  type Content,
  ELEMENTS,
  INTEGERS,
  MEANS,
  POSITIONS,
  PROBABILITIES,
  QUANTILES,
  STATISTICS,
  WIDENED,
} from '../contents.js';
import { oneOf, wrongKind } from '../errors.js';
import { FLOATS } from '../roles.js';
import {
  ddof,
  fraction,
  ignore,
  indexType,
  type Members,
  members,
  method,
  out,
  ranked,
  resultType,
  type Signature,
} from './signature.js';

const axis = check.integer;
const keepDims = check.flag;
const temperature = check.number;
const narrowType: Check = (value, name) =>
  check.word(['float32', 'float16', 'bfloat16'], value, name);

/** A number beyond any tensor's size is as good as none. */
const atMost: Check = (value, name) =>
  typeof value === 'number' && value > check.MAX_ELEMENTS ? undefined : check.integer(value, name);

const BUCKET_STATISTICS = ['mean', 'rms', 'count'];

/** Sets a flag for each one that is listed. */
const statistics: Check = (value, name, checked) => {
  if (!check.isList(value)) throw wrongKind(name, `a list of ${oneOf(BUCKET_STATISTICS)}`, value);
  const add = (entry: unknown) => (checked[check.word(BUCKET_STATISTICS, entry, name)] = true);
  check.list(value, name, add, 0);
  return undefined;
};

/** By which of the optional members they have. */
const envelopes: Members[] = [];

function envelopeMembers({ indices, mean, rms, count }: Checked): Members {
  const choice = (indices ? 1 : 0) | (mean ? 2 : 0) | (rms ? 4 : 0) | (count ? 8 : 0);
  return (envelopes[choice] ??= members({
    min: ELEMENTS,
    max: ELEMENTS,
    ...(!!indices && { minIndices: POSITIONS, maxIndices: POSITIONS }),
    ...(!!mean && { mean: STATISTICS }),
    ...(!!rms && { rms: STATISTICS }),
    ...(!!count && { count: INTEGERS }),
  }));
}

const reduce = (own: Record<string, Check>, result: Content, ...required: string[]): Signature => ({
  options: { axes: check.axes, keepDims, mask: check.tensor, ...own, ignore, out },
  required,
  result,
  extraOption: 'mask',
  axisOption: 'axes',
});

const extreme = reduce({}, ELEMENTS);
const spread = reduce({ ddof, resultType }, STATISTICS, 'ddof');

const search: Signature = {
  options: { axis, keepDims, indexType, ignore, out },
  result: POSITIONS,
  axisOption: 'axis',
};

const softmax: Signature = {
  options: { axis, temperature, resultType: narrowType, out },
  input: FLOATS,
  result: WIDENED,
  inPlace: true,
};

export const REDUCTION = {
  reduceMax: extreme,
  reduceMin: extreme,
  reduceMean: reduce({ resultType }, MEANS),
  reduceSum: reduce({ resultType }, STATISTICS),
  reduceVariance: spread,
  reduceStd: spread,
  reduceMedian: reduce({ method, resultType }, QUANTILES),
  reduceQuantile: reduce({ q: fraction, method, resultType }, QUANTILES, 'q'),
  argMax: search,
  argMin: search,
  topK: {
    options: { k: check.integer, axis, largest: check.flag, resultType: narrowType, ignore, out },
    required: ['k'],
    members: ranked(WIDENED),
  },
  topP: {
    options: { p: fraction, k: atMost, temperature, ignore },
    required: ['p'],
    input: FLOATS,
    members: ranked(PROBABILITIES),
    isUnsized: true,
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
      statistics,
      ignore,
      out,
    },
    extraOption: 'edges',
    members: envelopeMembers,
  },
} satisfies Record<string, Signature>;
