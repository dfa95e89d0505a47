import * as check from '../checks.js';
import type { Check } from '../checks.js';
import { wrongKind } from '../errors.js';
import { FILLED } from '../roles.js';
import { border, members, out, type Signature } from './signature.js';

/** Comes after `border` among the options. */
const padValue: Check = (value, name, checked) => {
  if (checked.border) throw wrongKind(name, "left out unless border is 'none'", value);
  return check.colour(value, name, checked);
};

const NO_RESULTS = members({});

export const FILLING = {
  fill: {
    options: { value: check.colour, start: check.integers, size: check.integers },
    required: ['value'],
    input: FILLED,
    members: () => NO_RESULTS,
    extraOption: 'value',
  },
  pad: {
    options: { padding: check.pads, border, value: padValue, out },
    required: ['padding'],
    extraOption: 'value',
  },
} satisfies Record<string, Signature>;
