// Random valid calls of every operator, for the tests and for the benchmark's sweep. They have no
// elements yet, and can be written as JSON.
/** @import { Random } from './random.mjs' */
import { isBigInt, isFloat, LIMITS, product } from './elements.mjs';

/**
 * @typedef {object} Call
 * @property {string} operator
 * @property {string} dtype
 * @property {number[]} shape for maxUnpool, that of the tensor before pooling
 * @property {Record<string, unknown>} options a `mask` is given by its shape
 */

/**
 * @typedef {object} Scope
 * @property {number} elements about how many the input has
 * @property {boolean} [forTests] keeps windows short, for the reference's sake, and adds what is
 *   valid but not worth timing
 */

/** @typedef {Random & Scope & { operator: string, dtype: string }} Draft */
/** @typedef {(draft: Draft) => Pick<Call, 'shape' | 'options'>} Maker */

const FLOATS = ['float32', 'float16', 'bfloat16'];
export const TYPES = [...FLOATS, 'float64', ...Object.keys(LIMITS)];

/** @param {string} operator */
const needsFloats = (operator) => /^(l2Pool|softmax|logSoftmax|topP|labelMap)$/.test(operator);
/** @param {string} operator */
export const takesIgnore = (operator) =>
  !/^(l2Pool|softmax|logSoftmax|labelMap|pad|fill)$/.test(operator);

/**
 * One that the type holds exactly.
 * @type {(random: Random, dtype: string) => number}
 */
export function drawNumber({ int, pick }, dtype) {
  if (isBigInt(dtype)) {
    // Either half of its bits may decide a comparison.
    const high = dtype === 'int64' ? int(-(2 ** 31), 2 ** 31 - 1) : int(0, 2 ** 32 - 1);
    return pick([high, high >>> 30]) * 2 ** 32 + int(0, 2 ** 21 - 1) * 2 ** 11;
  }
  if (dtype === 'bfloat16') return int(-200, 200) / 16;
  if (dtype === 'float64') return int(-400, 400) / 32 + int(0, 1) * 2 ** -40;
  return isFloat(dtype) ? int(-400, 400) / 32 : int(...LIMITS[dtype]);
}

/**
 * A shape of about so many elements. Some axes are very short, which makes another very long.
 * @type {(random: Random, rank: number, elements: number) => number[]}
 */
function shapeOf({ chance, int, pick, unit }, rank, elements) {
  /** @type {number[]} */
  const sizes = [];
  for (let left = rank; left > 0; left--) {
    const free = Math.round(elements ** ((0.5 + unit()) / left));
    const short = Math.min(pick([1, 2, 3, 4, 5, 7]), elements);
    const size = left === 1 ? elements : chance(0.3) ? short : free;
    sizes.splice(int(0, sizes.length), 0, size);
    elements = Math.max(1, Math.round(elements / size));
  }
  return sizes;
}

/** @type {(draft: Draft, rank?: number, withChannels?: boolean) => { spatial: number[], shape: number[], channels: number, layout: object }} */
function images(draft, rank = draft.pick([1, 2, 2, 2, 3]), withChannels = draft.chance(0.8)) {
  const { chance, elements, maybe, pick, upTo } = draft;
  const channels = withChannels
    ? Math.min(pick([1, 2, 3, 3, 4, 4, 17, 64, upTo(4096)]), Math.ceil(elements / 4))
    : 1;
  const hasBatch = withChannels && chance(0.6);
  const batch = hasBatch && chance(0.4) ? upTo(elements / channels / 4) : 1;
  const spatial = shapeOf(draft, rank, Math.ceil(elements / channels / batch));
  const layout = pick(['nhwc', 'nchw']);
  if (!withChannels) return { spatial, shape: spatial, channels, layout: maybe(0.5, { layout }) };
  const image = layout === 'nhwc' ? [...spatial, channels] : [channels, ...spatial];
  return { spatial, shape: hasBatch ? [batch, ...image] : image, channels, layout: { layout } };
}

/** @type {(draft: Draft, spatial: number[], size: number) => number} */
function tapsFor({ chance, forTests, int, pick, upTo }, spatial, size) {
  if (forTests) return int(1, Math.min(size, 9 - 2 * spatial.length));
  return chance(0.6) ? Math.min(pick([1, 2, 3, 3, 5, 7]), size) : upTo(size);
}

/** @param {number} size */
const odd = (size) => size - 1 + (size % 2);

const BORDERS = ['edge', 'symmetric', 'mirror', 'wrap'];

/**
 * The options that say which statistic an operator gives, and in what type.
 * @type {(draft: Draft) => { resultType?: string, method?: string }}
 */
function statistic({ maybe, int, operator, pick, unit }) {
  return {
    ...(/variance|std/i.test(operator) && { ddof: int(0, 1) }),
    ...(/quantile/i.test(operator) && { q: pick([0, 0.25, 0.9, 1, unit(), unit()]) }),
    ...(/quantile|median/i.test(operator) &&
      maybe(0.4, { method: pick(['linear', 'lower', 'higher']) })),
    ...(/average|mean|sum|variance|std|quantile|median/i.test(operator) &&
      maybe(0.25, { resultType: pick(['float32', 'float64']) })),
  };
}

/**
 * Integers have no NaN to stand for a missing result.
 * @type {(draft: Draft, options: { resultType?: string }) => object}
 */
function markForNone({ dtype, operator }, { resultType }) {
  return isFloat(resultType ?? dtype) || /sum|variance|std/i.test(operator) ? {} : { ignore: 0 };
}

/**
 * A window spans at most its axis, so that padding of less than a window leaves it a tap. A
 * footprint always has its middle, which padding of at most half a window leaves inside. With a
 * border or a least count, any padding will do.
 * @type {Maker}
 */
function pooling(draft) {
  const { chance, forTests, int, list, maybe, operator, pick, upTo } = draft;
  const { spatial, shape, layout } = images(draft);
  const isArg = /^arg|Unpool$/.test(operator);
  const takesFootprint = !isArg && !/^(l2|variance|std)Pool$/.test(operator);
  const isEllipse =
    takesFootprint && spatial.length === 2 && Math.min(...spatial) >= 3 && chance(0.2);
  const isMasked = takesFootprint && !isEllipse && forTests && chance(0.2);
  const side = chance(0.5) ? tapsFor(draft, spatial, Math.max(...spatial)) : undefined;
  const window = spatial
    .map((size) => Math.min(side ?? tapsFor(draft, spatial, size), size))
    .map((taps) =>
      isEllipse ? odd(Math.min(Math.max(taps, 3), 41)) : isMasked ? odd(taps) : taps,
    );
  const dilated = chance(forTests ? 0.4 : 0.15);
  const dilations = window.map((taps, i) =>
    dilated && taps > 1 ? upTo((spatial[i] - 1) / (taps - 1)) : 1,
  );
  const rule = pick(['one', 'one', 'tile', 'short', 'any']);
  const strides = window.map(
    (taps) => ({ tile: taps, short: int(2, 3), any: upTo(2 * taps) })[rule] ?? 1,
  );
  const hasFootprint = isEllipse || isMasked;
  const isMorphology = operator === 'opening' || operator === 'closing';
  const hasBorder = !isArg && !isMorphology && chance(0.25);
  const hasMinCount = operator !== 'maxUnpool' && !isMorphology && chance(0.2);
  const isFree = hasBorder || hasMinCount;
  const share = !forTests ? 0.5 : isFree && chance(0.3) ? 2.5 : hasFootprint ? 0.5 : 1;
  const sides = window.map((taps, i) =>
    list(2, () => int(0, Math.floor(share * (taps - 1) * dilations[i]))),
  );
  const middle = product(window) >> 1;
  const taps = {
    window,
    ...(dilated && { dilations }),
    ...layout,
    ...(isEllipse && { footprint: 'ellipse' }),
    ...(isMasked && {
      footprint: list(product(window), (i) => (i === middle ? 1 : pick([0, 0, 2]))),
    }),
  };
  if (isMorphology) return { shape, options: taps };

  const own = statistic(draft);
  const trailing = hasFootprint && !isFree ? 'same' : 'causal';
  const options = {
    ...taps,
    strides,
    padding: pick([0, 0, 'same', 'same', 'same-lower', trailing, sides, sides]),
    ...own,
    ...(hasBorder && { border: pick(BORDERS) }),
    ...(hasMinCount && { minCount: upTo(product(window)), ...markForNone(draft, own) }),
    ...((!hasFootprint || hasMinCount) && maybe(0.2, { ceilMode: true })),
    ...(/^(max|min|average)Pool$/.test(operator) && maybe(0.2, { clamp: [2, 9] })),
    ...(operator === 'averagePool' && maybe(0.3, { countPadding: true })),
    ...(isArg && maybe(0.8, { indexing: pick(['plane', 'flat', 'window']) })),
    ...(operator === 'maxUnpool' && { outputSize: spatial, ...maybe(0.5, { fill: 7 }) }),
  };
  return { shape, options };
}

/** @type {Maker} */
function adaptivePooling(draft) {
  const { int, pick, unit, upTo } = draft;
  const { spatial, shape, layout } = images(draft);
  const outputSize = spatial.map((size) =>
    pick([upTo(size), int(1, size), Math.ceil(size * 1.5 * unit() + 0.1)]),
  );
  return { shape, options: { outputSize, ...layout, ...statistic(draft) } };
}

/** @type {(draft: Draft) => { shape: number[], axis: number, length: number }} */
function alongAxis(draft) {
  // Some tests spoil a tensor with one more axis.
  const rank = draft.pick([1, 2, 2, 2, 3, 3, 4, 5, draft.forTests ? 7 : 8]);
  const shape = shapeOf(draft, rank, draft.elements);
  const axis = draft.int(0, shape.length - 1);
  return { shape, axis, length: shape[axis] };
}

/**
 * The last axis is the default of some operators.
 * @type {(draft: Draft, shape: number[], axis: number) => object}
 */
const unlessLast = ({ maybe }, shape, axis) => maybe(axis < shape.length - 1 ? 1 : 0.5, { axis });

/** @type {(draft: Draft) => object} */
const keepDims = ({ chance, maybe }) => maybe(0.5, { keepDims: chance(0.5) });

/** @type {(draft: Draft) => object} */
const widen = ({ dtype, maybe }) =>
  maybe(dtype.endsWith('float16') ? 0.5 : 0, { resultType: 'float32' });

/** @type {Maker} */
function reduction(draft) {
  const { shape, axis } = alongAxis(draft);
  const several = [...shape.keys()].filter((other) => other === axis || draft.chance(0.5));
  const masked = { axes: axis, mask: shape.slice(0, axis + 1) };
  const choice = draft.pick([{}, { axes: axis }, { axes: axis }, { axes: several }, masked]);
  const mayHaveNone = choice === masked && /Median|Quantile/.test(draft.operator);
  const options = { ...choice, ...keepDims(draft), ...statistic(draft) };
  return { shape, options: { ...options, ...(mayHaveNone && markForNone(draft, {})) } };
}

/** @type {Maker} */
function argument(draft) {
  const { shape, axis, length } = alongAxis(draft);
  const options = { axis, ...(length < 256 && draft.maybe(0.3, { indexType: 'uint8' })) };
  return { shape, options: { ...draft.maybe(0.85, options), ...keepDims(draft) } };
}

/** @type {Maker} */
function envelope(draft) {
  const { chance, int, list, maybe, pick, upTo } = draft;
  const { shape, axis, length } = alongAxis(draft);
  const count = pick([upTo(length), int(1, length + 2)]);
  const buckets = chance(0.3)
    ? { edges: list(Math.min(count, 5000) + 1, () => int(0, length)).sort((a, b) => a - b) }
    : pick([{ buckets: count }, { bucketSize: upTo(length + 2) }]);
  const more = {
    ...maybe(0.4, { indices: chance(0.8) }),
    ...maybe(0.4, { statistics: ['rms', 'count', 'mean'].filter(() => chance(0.6)) }),
  };
  return { shape, options: { ...unlessLast(draft, shape, axis), ...buckets, ...more } };
}

/** @type {Maker} */
function topK(draft) {
  const { shape, axis, length } = alongAxis(draft);
  const options = { k: draft.upTo(length), largest: draft.chance(0.7) };
  return { shape, options: { ...unlessLast(draft, shape, axis), ...options, ...widen(draft) } };
}

/**
 * No sum of a few equal probabilities comes close to its `p`, where rounding would decide.
 * @type {Maker}
 */
function topP({ elements, maybe, pick, upTo }) {
  const options = {
    p: pick([0.3137, 0.9013, 0.9013, 1]),
    ...maybe(0.4, { k: upTo(2 * elements) }),
    ...maybe(0.4, { temperature: pick([0.7, 3]) }),
  };
  return { shape: pick([[elements], [1, elements], [1, 1, elements]]), options };
}

/** @type {Maker} */
function softmax(draft) {
  const { shape, axis } = alongAxis(draft);
  const tempered = draft.maybe(0.3, { temperature: draft.pick([0.7, 3]) });
  return { shape, options: { ...unlessLast(draft, shape, axis), ...tempered, ...widen(draft) } };
}

/** @type {Maker} */
function findPeaks(draft) {
  const { chance, maybe, pick, upTo } = draft;
  const { spatial, shape, layout } = images(draft);
  const options = {
    window: spatial.map((size) => odd(tapsFor(draft, spatial, size + 1))),
    ...layout,
    ...maybe(0.7, { limit: upTo(1000) }),
    ...maybe(0.3, { threshold: 0.5 }),
    ...maybe(0.7, { plateaus: pick(['all', 'first']) }),
    ...maybe(0.7, { largest: chance(0.5) }),
  };
  return { shape, options };
}

/**
 * The resized tensor, which is never built, has up to about four times the input's elements.
 * @type {Maker}
 */
function labelMap(draft) {
  const { chance, int, list, maybe, pick } = draft;
  const { spatial, shape, channels, layout } = images(draft, 2, true);
  const isNarrow = channels <= 256 && chance(0.3);
  const label = () => int(0, isNarrow ? 255 : 2 ** 32 - 1);
  const options = {
    size: spatial.map((size) => int(1, 2 * size)),
    ...layout,
    ...maybe(0.3, { alignCorners: true }),
    ...(isNarrow && { indexType: 'uint8' }),
    ...maybe(0.3, { labels: list(channels, label) }),
    ...maybe(0.3, { threshold: pick([0.5, 4]), background: label() }),
  };
  return { shape, options };
}

/** @type {(draft: Draft, last: number) => number | number[]} */
function paint(draft, last) {
  const number = () => drawNumber(draft, draft.dtype);
  const isColour = (last <= 8 || draft.forTests) && draft.chance(0.4);
  return isColour ? draft.list(last, number) : draft.pick([0, number()]);
}

/** @type {Maker} */
function pad(draft) {
  const { chance, list, maybe, pick, upTo } = draft;
  const { shape } = alongAxis(draft);
  const share = Math.min(1, 2 / shape.length);
  const padding = shape.map((size) => list(2, () => (chance(0.6 * share) ? upTo(size / 2) : 0)));
  if (chance(0.35)) {
    // A border may repeat.
    const wide = padding.map((pair, axis) =>
      pair.map((amount) => (amount && shape[axis] < 4 ? upTo(9) : amount)),
    );
    return { shape, options: { padding: wide, border: pick(BORDERS) } };
  }
  const [before, after] = padding[shape.length - 1];
  const value = paint(draft, before + shape[shape.length - 1] + after);
  return { shape, options: { padding, ...maybe(0.8, { value }) } };
}

/** @type {Maker} */
function fill(draft) {
  const { chance, int, pick } = draft;
  const { shape } = alongAxis(draft);
  const size = shape.map((whole) => (chance(0.5) ? whole : int(1, whole)));
  const start = shape.map((whole, axis) => int(0, whole - size[axis]));
  const box = pick([{}, { start }, { start, size }, { start, size }]);
  return { shape, options: { value: paint(draft, shape[shape.length - 1]), ...box } };
}

/** @type {Record<string, Maker>} */
const MAKERS = {
  maxPool: pooling,
  minPool: pooling,
  averagePool: pooling,
  l2Pool: pooling,
  argMaxPool: pooling,
  argMinPool: pooling,
  maxUnpool: pooling,
  adaptiveMaxPool: adaptivePooling,
  adaptiveMinPool: adaptivePooling,
  adaptiveAveragePool: adaptivePooling,
  reduceMax: reduction,
  reduceMin: reduction,
  reduceMean: reduction,
  argMax: argument,
  argMin: argument,
  topK,
  softmax,
  logSoftmax: softmax,
  envelope,
  findPeaks,
  labelMap,
  fill,
  pad,
  opening: pooling,
  closing: pooling,
  sumPool: pooling,
  variancePool: pooling,
  stdPool: pooling,
  medianPool: pooling,
  quantilePool: pooling,
  modePool: pooling,
  reduceSum: reduction,
  reduceVariance: reduction,
  reduceStd: reduction,
  reduceMedian: reduction,
  reduceQuantile: reduction,
  topP,
};

export const OPERATORS = Object.keys(MAKERS);

/** @type {(random: Random, operator: string, scope: Scope) => Call} */
export function drawCall(random, operator, scope) {
  const types = needsFloats(operator) ? ['float32', ...FLOATS] : ['float32', 'uint8', ...TYPES];
  const dtype = random.pick(operator === 'modePool' ? Object.keys(LIMITS) : types);
  return { operator, dtype, ...MAKERS[operator]({ ...random, ...scope, operator, dtype }) };
}
