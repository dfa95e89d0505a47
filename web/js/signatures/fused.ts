import * as check from '../checks.js';
import { ELEMENTS, POSITIONS } from '../contents.js';
import { FLOATS } from '../roles.js';
import { ignore, indexType, layout, out, ranked, type Signature } from './signature.js';

export const FUSED = {
  findPeaks: {
    options: {
      window: check.integers,
      layout,
      threshold: check.number,
      limit: (value, name) => (value === Infinity ? undefined : check.integer(value, name)),
      plateaus: check.enumerator(['all', 'first']),
      largest: check.flag,
      ignore,
    },
    required: ['window'],
    members: ranked(ELEMENTS, 'coordinates'),
    isUnsized: true,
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
    result: POSITIONS,
    extraOption: 'labels',
  },
} satisfies Record<string, Signature>;
