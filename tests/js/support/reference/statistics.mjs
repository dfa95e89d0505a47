// From the numbers of one window to a value, or to a value and its slack. A statistic has that
// `fold`, and gives its result's `type`. Where it has no result, one that `givesNaN` does so
// whatever `ignore` is.
import { isBigInt, isFloat, LIMITS, PRECISIONS, rounded } from '../elements.mjs';
import { elementsOf, range, sum } from './grid.mjs';

const lowest = (dtype) => LIMITS[dtype]?.[0] ?? -Infinity;
const highest = (dtype) => LIMITS[dtype]?.[1] ?? Infinity;

const ownType = (dtype) => dtype;
const statisticType = (dtype) => (isFloat(dtype) && dtype !== 'float64' ? 'float32' : 'float64');

/** A result that is within `bound` before it is rounded to its type. */
export function bounded(exact, bound, type) {
  if (!Number.isFinite(exact)) return [exact, 0];
  if (bound === 0)
    return [rounded(exact, type), type === 'float32' ? Math.abs(exact) / 2 ** 23 : 0];
  const [bits, tiniest] = PRECISIONS[type];
  return [exact, bound + Math.abs(exact) * 2 ** (1 - bits) + Math.max(tiniest, 1e-37)];
}

/** The share of a sum of magnitudes by which a sum may be off. */
function errorShare({ dtype, type }) {
  if (!isFloat(dtype) && !isBigInt(dtype)) return 0;
  return statisticType(dtype) === 'float64' || type === 'float64' ? 1.1e-12 : 1.1e-5;
}

function quotient(numbers, count, call) {
  const bound =
    errorShare(call) && errorShare(call) * (sum(numbers.map(Math.abs)) / count || 1e-300);
  return bounded(sum(numbers) / count, bound, call.type);
}

/** An integer result never equals `ignore`. */
function toInteger(exact, { ignore }) {
  const nearest = Math.sign(exact) * Math.round(Math.abs(exact)) + 0;
  return [nearest === ignore ? nearest + (exact < nearest ? -1 : 1) : nearest];
}

function root(numbers, count, call) {
  const exact = Math.sqrt(sum(numbers.map((x) => x * x)) / count);
  return bounded(exact, (call.type === 'float64' ? 1.1e-12 : 1.1e-5) * exact, call.type);
}

/** Gives the deviation and its bound. */
function deviation(numbers, { ddof, type }) {
  if (numbers.length <= ddof || !numbers.every(Number.isFinite)) return [NaN, 0];
  const shifted = numbers.map((x) => x - numbers[0]);
  const centre = sum(shifted) / numbers.length;
  const exact = Math.sqrt(sum(shifted.map((x) => (x - centre) ** 2)) / (numbers.length - ddof));
  const largest = numbers.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  return [exact, exact && (type === 'float64' ? 1.1e-9 : 1.1e-6) * exact + 1e-12 * largest];
}

export const MAX = {
  type: ownType,
  fold: (numbers, { dtype }) => [numbers.reduce((a, b) => Math.max(a, b), lowest(dtype))],
};

export const MIN = {
  type: ownType,
  fold: (numbers, { dtype }) => [numbers.reduce((a, b) => Math.min(a, b), highest(dtype))],
};

export const AVERAGE = {
  type: (dtype) => (isBigInt(dtype) ? 'float64' : dtype),
  fold: (numbers, call, count) =>
    isFloat(call.type) ? quotient(numbers, count, call) : toInteger(sum(numbers) / count, call),
};

export const MEAN = { ...AVERAGE, type: (dtype) => (isFloat(dtype) ? dtype : 'float64') };
export const NORM = { type: ownType, fold: (numbers, call) => root(numbers, 1, call) };

const withNaN = (fold) => ({ type: statisticType, fold, givesNaN: true });

export const SUM = withNaN((numbers, call) => quotient(numbers, 1, call));
export const BUCKET_MEAN = withNaN(AVERAGE.fold);
export const RMS = withNaN((numbers, call) => root(numbers, numbers.length, call));
export const STD = withNaN((numbers, call) => bounded(...deviation(numbers, call), call.type));
export const VARIANCE = withNaN((numbers, call) => {
  const [exact, bound] = deviation(numbers, call);
  return bounded(exact ** 2, bound * (2 * exact + bound), call.type);
});

export const QUANTILE = {
  type: (dtype, { method = 'linear' }) =>
    isBigInt(dtype) && method === 'linear' ? 'float64' : dtype,
  fold(numbers, call) {
    const { q = 0.5, method, type } = call;
    if (numbers.length === 0 || numbers.some(Number.isNaN)) return [NaN];
    // A typed array puts -0 before +0.
    const sorted = Float64Array.from(numbers).sort();
    const h = q * (sorted.length - 1);
    const [a, b, t] = [sorted[Math.floor(h)], sorted[Math.ceil(h)], h - Math.floor(h)];
    const exact = { lower: a, higher: b }[method] ?? (a === b ? a : a * (1 - t) + b * t);
    return isFloat(type) ? [rounded(exact, type)] : toInteger(exact, call);
  },
};

export const MODE = {
  type: ownType,
  fold(numbers) {
    const counts = new Map();
    for (const x of numbers) counts.set(x, (counts.get(x) ?? 0) + 1);
    const [[winner]] = [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || a - b);
    return [winner];
  },
};

/** Missing data. For a float type, `ignore` must be a number that the type holds. */
export function missing({ dtype }, { ignore, minCount }) {
  const fits = Number.isInteger(ignore) && ignore >= lowest(dtype) && ignore <= highest(dtype);
  const applies = ignore !== undefined && (isFloat(dtype) || fits);
  const isPresent = (number) => !applies || ![ignore].includes(number);
  return {
    isPresent,
    /** The positions of the numbers that take part. */
    present: (numbers) => range(0, numbers.length).filter((i) => isPresent(numbers[i])),
    /** With fewer elements there is no result. */
    fewest: minCount ?? (applies ? 1 : 0),
    /** What stands for no result. */
    nothing: applies ? ignore : NaN,
  };
}

/**
 * Gives the type of a statistic of `x`, and `foldAt(offsets, count)`. Ignored elements are taken off
 * the count. With `alpha`, a colour's weight is its pixel's last byte.
 */
export function folder(x, options, statistic) {
  const [numbers, gaps] = [elementsOf(x), missing(x, options)];
  const type = options.resultType ?? statistic.type(x.dtype, options);
  const call = { ...options, dtype: x.dtype, type };
  const [low, high] = options.clamp ?? [-Infinity, Infinity];

  function foldAt(offsets, count = offsets.length) {
    let left = offsets.map((at) => numbers[at]).filter(gaps.isPresent);
    if (left.length < gaps.fewest) return [statistic.givesNaN ? NaN : rounded(gaps.nothing, type)];
    count -= offsets.length - left.length;
    if (options.alpha && offsets[0] % 4 !== 3) {
      const alphas = offsets.map((at) => numbers[at | 3]);
      [left, count] = [left.map((value, i) => value * alphas[i]), sum(alphas) || 1];
    }
    const [value, slack] = statistic.fold(left, call, count);
    return [Math.min(Math.max(value, low), high), slack];
  }
  return { type, foldAt };
}

/** The position of the first NaN, or else of the first greatest number; -1 if none takes part. */
export function best(numbers, sign = 1, positions = range(0, numbers.length)) {
  const beats = (i, j) => !Number.isNaN(numbers[j]) && !(sign * numbers[i] <= sign * numbers[j]);
  return positions.reduce((leader, i) => (leader < 0 || beats(i, leader) ? i : leader), -1);
}

/** Orders numbers upwards, with NaN last and the two zeros tied. */
export const ascending = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a > b) - (a < b);
