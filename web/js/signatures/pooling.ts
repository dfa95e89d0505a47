import * as check from '../checks.js';
import type { Check } from '../checks.js';
import { AVERAGES, type Content, ELEMENTS, QUANTILES, STATISTICS } from '../contents.js';
import { oneOf, wrongKind } from '../errors.js';
import { FLOATS, LABELS } from '../roles.js';
import {
  border,
  ddof,
  fraction,
  ignore,
  layout,
  method,
  out,
  ranked,
  resultType,
  type Signature,
} from './signature.js';

const RULES = ['valid', 'same', 'same-lower', 'causal'];
const paddingRule = check.enumerator(RULES);

const padding: Check = (value, name, checked) => {
  if (typeof value === 'number') return check.integer(value, name);
  if (check.isList(value)) return check.pads(value, name, checked, 1);
  if (typeof value !== 'string') throw wrongKind(name, `a number, a list, ${oneOf(RULES)}`, value);
  checked.paddingRule = paddingRule(value, name);
  return undefined;
};

const footprint: Check = (value, name, checked) => {
  if (typeof value !== 'string') return check.tensor(value, name, checked);
  checked.ellipse = check.word(['ellipse'], value, name) === 'ellipse';
  return undefined;
};

/** Comes after `resultType` among the options. */
const alpha: Check = (value, name, checked) => {
  if (!check.flag(value, name) || checked.resultType === undefined) return value;
  throw wrongKind(name, 'false or left out beside resultType', value);
};

export const INDEXINGS = ['plane', 'flat', 'window'];
export const indexing = check.enumerator(INDEXINGS);

const window = check.integers;
const dilations = check.perAxis;
const clamp = check.bounds;

const windows = {
  window,
  strides: check.perAxis,
  dilations,
  padding,
  ceilMode: check.flag,
  layout,
  minCount: check.integer,
};
const winners = { ...windows, indexing, ignore };
const boxes = { ...windows, border, ignore };
const taps = { ...boxes, footprint };

const pool = (options: Record<string, Check>, result: Content, ...required: string[]) =>
  ({
    options: { ...options, out },
    required: ['window', ...required],
    result,
    spatialOption: 'window',
    ...('footprint' in options && { extraOption: 'footprint' }),
  }) satisfies Signature;

const toSize = (options: Record<string, Check>, result: Content): Signature => ({
  options: { outputSize: check.integers, ...options, out },
  required: ['outputSize'],
  result,
  spatialOption: 'outputSize',
});

const extremePool = pool({ ...taps, clamp }, ELEMENTS);
const argPool = { ...pool(winners, ELEMENTS), members: ranked(ELEMENTS) };
const morphology = pool({ window, dilations, footprint, layout, ignore }, ELEMENTS);
const adaptivePool = toSize({ layout, ignore }, ELEMENTS);
const spreadPool = pool({ ...boxes, ddof, resultType }, STATISTICS, 'ddof');

export const POOLING = {
  maxPool: extremePool,
  minPool: extremePool,
  averagePool: pool({ ...taps, clamp, countPadding: check.flag, resultType, alpha }, AVERAGES),
  l2Pool: { ...pool({ ...windows, border }, ELEMENTS), input: FLOATS },
  argMaxPool: argPool,
  argMinPool: argPool,
  maxUnpool: toSize({ fill: check.number, ...winners }, ELEMENTS),
  opening: morphology,
  closing: morphology,
  adaptiveMaxPool: adaptivePool,
  adaptiveMinPool: adaptivePool,
  adaptiveAveragePool: toSize({ layout, ignore, resultType, alpha }, AVERAGES),
  sumPool: pool({ ...taps, resultType }, STATISTICS),
  variancePool: spreadPool,
  stdPool: spreadPool,
  medianPool: pool({ ...taps, method, resultType }, QUANTILES),
  quantilePool: pool({ ...taps, q: fraction, method, resultType }, QUANTILES, 'q'),
  modePool: { ...pool(taps, ELEMENTS), input: LABELS },
} satisfies Record<string, Signature>;
