// Gives the random calls of calls.mjs their elements, other spellings and the reference's answer.
import { inspect } from 'node:util';

import { drawCall, drawNumber, OPERATORS, takesIgnore } from './calls.mjs';
import { createRandom } from './random.mjs';
import { reference } from './reference.mjs';
import { isFloat, LIMITS, numbersOf, product, tensor } from './tensors.mjs';

export { OPERATORS, TYPES } from './calls.mjs';

const SPECIALS = [NaN, Infinity, -Infinity, 0, -0];
const MASK_ARRAYS = [Uint8Array, Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];

function drawTensor(random, { dtype, shape }) {
  const { chance, list, pick } = random;
  const rarity = isFloat(dtype) && chance(0.3) ? Math.min(0.05, 8 / product(shape)) : 0;
  // A few distinct values give ties and plateaus.
  const few = chance(0.25) && list(3, () => drawNumber(random, dtype));
  const ordinary = () => (few ? pick(few) : drawNumber(random, dtype));
  const numbers = list(product(shape), () => (chance(rarity) ? pick(SPECIALS) : ordinary()));
  return tensor(dtype, shape, numbers);
}

/** Makes few, half or nearly all of a tensor's elements missing, and gives their value. */
function plantGaps(random, x) {
  const { chance, pick } = random;
  const bounds = LIMITS[x.dtype] ?? [NaN, NaN, -Infinity];
  const ignore = pick([...bounds, 0, drawNumber(random, x.dtype)]);
  const share = pick([0.05, 0.5, 0.95]);
  const numbers = numbersOf(x).map((each) => (chance(share) ? ignore : each));
  x.data = tensor(x.dtype, x.shape, numbers).data;
  return ignore;
}

/** Writes each option in any of the forms that the API takes. */
function spell({ chance, list, pick }, { operator, shape, options }) {
  const once = (each) => (each.every((x) => x === each[0]) && chance(0.5) ? each[0] : each);
  const anyEnd = (axis) => (chance(0.5) ? axis - shape.length : axis);
  function flags(numbers, sizes) {
    const data = pick(MASK_ARRAYS).from(numbers);
    return pick([data, { data, shape: sizes }]);
  }
  const forms = {
    strides: once,
    dilations: once,
    axis: anyEnd,
    axes: (axes) => (Array.isArray(axes) ? axes.map(anyEnd) : anyEnd(axes)),
    padding(padding) {
      if (!Array.isArray(padding)) return padding === 0 ? pick([0, 'valid']) : padding;
      const pairs = padding.map(once);
      return operator === 'pad' || pairs.some(Array.isArray) ? pairs : once(pairs);
    },
    footprint: (taps) => (taps === 'ellipse' ? taps : flags(taps, options.window)),
    mask: (sizes) =>
      flags(
        list(product(sizes), () => pick([0, 1, 2])),
        sizes,
      ),
  };
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => [key, forms[key]?.(value) ?? value]),
  );
}

function drawArguments(random, operator, elements) {
  const call = drawCall(random, operator, { elements, forTests: true });
  const [input, options] = [drawTensor(random, call), spell(random, call)];
  if (takesIgnore(operator) && (random.chance(0.4) || 'ignore' in options))
    options.ignore = plantGaps(random, input);
  if (operator !== 'maxUnpool') return [input, options];
  const pooled = reference.argMaxPool(input, options);
  const [values, indices] = Object.values(pooled).map((x) => tensor(x.dtype, x.shape, x.numbers));
  return [{ values, indices }, options];
}

/** Gives `count` cases of one operator. The reference runs when `want` is first read. */
export function casesOf(operator, { count, elements, seed = 1 }) {
  const random = createRandom(seed, OPERATORS.indexOf(operator));
  return random.list(count, () => {
    const [input, options] = drawArguments(random, operator, elements);
    const { dtype, shape } = input.values ?? input;
    const shown = inspect(options, { breakLength: Infinity }).slice(0, 300);
    let want;
    return {
      operator,
      input,
      options,
      label: `${operator} of ${dtype} [${shape}] with ${shown}`,
      get want() {
        return (want ??= reference[operator](input, options));
      },
    };
  });
}

/** Runs a case on a copy of its input, since `fill` changes that. */
export const run = (pp, { operator, input, options }) =>
  pp[operator](operator === 'fill' ? structuredClone(input) : input, options);

/** Whether the size of its result depends on the data. */
export const isUnsized = (operator) => operator === 'findPeaks' || operator === 'topP';

export const takesOut = ({ operator, want }) =>
  !want.isNumber && operator !== 'fill' && !isUnsized(operator);
