// Makes the sweep's random calls. Every one is valid, and can be written as JSON.
/** @import { Dtype, View } from '../types.js' */
import { denseSteps, product } from '../web/geometry.js';
import { FLOAT_KINDS, KINDS } from './data.js';
import { Dice } from './dice.js';

/** What a call may use beyond the first release's API. */
export const EXTRAS = [
  'types',
  'ignore',
  'views',
  'ellipse',
  'charts',
  'peaks',
  'labels',
  'temperature',
];

/**
 * @typedef {object} Call
 * @property {string} operator
 * @property {Dtype} dtype
 * @property {number[]} shape for maxUnpool, that of the tensor before pooling
 * @property {string} kind of data: a key of `KINDS`
 * @property {View} [view]
 * @property {Record<string, unknown>} options a `mask` is given by its shape, and NaN as text
 */

/**
 * @typedef {{ dice: Dice, elements: number, operator: string, uses(extra: string): boolean }} Draft
 * @typedef {(draft: Draft) => Pick<Call, 'shape' | 'options'>} Maker
 */

/** @type {(dice: Dice, elements: number, rank?: number, withChannels?: boolean) => { spatial: number[], shape: number[], channels: number, layout: object }} */
function images(
  dice,
  elements,
  rank = dice.pick([1, 2, 2, 2, 3]),
  withChannels = dice.chance(0.8),
) {
  const channels = withChannels
    ? Math.min(dice.pick([1, 2, 3, 3, 4, 4, 17, 64, dice.upTo(4096)]), elements)
    : 1;
  const hasBatch = withChannels && dice.chance(0.6);
  const batch = hasBatch && dice.chance(0.4) ? dice.upTo(elements / channels / 4) : 1;
  const spatial = dice.shape(rank, Math.ceil(elements / channels / batch));
  if (!withChannels) return { spatial, shape: spatial, channels, layout: {} };
  const layout = dice.pick(['nhwc', 'nchw']);
  const image = layout === 'nhwc' ? [...spatial, channels] : [channels, ...spatial];
  return { spatial, shape: hasBatch ? [batch, ...image] : image, channels, layout: { layout } };
}

/** @type {(dice: Dice, size: number) => number} */
const tapsFor = (dice, size) =>
  dice.chance(0.6) ? Math.min(dice.pick([1, 2, 3, 3, 5, 7]), size) : dice.upTo(size);

/** @param {number} size */
const odd = (size) => size - 1 + (size % 2);

/**
 * A window spans at most its axis, and padding at most half a window, so none is empty.
 * @type {Maker}
 */
function pooling({ dice, elements, operator, uses }) {
  const { spatial, shape, layout } = images(dice, elements);
  const isExtreme = /^m..Pool$/.test(operator);
  const isEllipse =
    uses('ellipse') &&
    isExtreme &&
    spatial.length === 2 &&
    Math.min(...spatial) >= 3 &&
    dice.chance(0.2);
  const side = dice.chance(0.5) ? tapsFor(dice, Math.max(...spatial)) : undefined;
  const window = spatial
    .map((size) => Math.min(side ?? tapsFor(dice, size), size))
    .map((taps) => (isEllipse ? odd(Math.min(Math.max(taps, 3), 41)) : taps));
  const dilated = dice.chance(0.15);
  const dilations = window.map((taps, i) =>
    dilated && taps > 1 ? dice.upTo((spatial[i] - 1) / (taps - 1)) : 1,
  );
  const rule = dice.pick(['one', 'one', 'tile', 'short', 'any']);
  const strides = window.map(
    (taps) => ({ tile: taps, short: dice.between(2, 3), any: dice.upTo(2 * taps) })[rule] ?? 1,
  );
  const sides = window.map((taps, i) =>
    [0, 1].map(() => dice.between(0, ((taps - 1) * dilations[i]) >> 1)),
  );
  const isArg = /^arg|Unpool$/.test(operator);
  const options = {
    window,
    strides,
    ...(dilated && { dilations }),
    padding: dice.pick([0, 0, 'same', 'same', 'same-lower', sides]),
    ...layout,
    ...dice.maybe(0.15, { ceilMode: true }),
    ...(isEllipse && { footprint: 'ellipse' }),
    ...((isExtreme || operator === 'averagePool') && dice.maybe(0.1, { clamp: [0, 100] })),
    ...(operator === 'averagePool' && dice.maybe(0.3, { countPadding: true })),
    ...(isArg && { indexing: dice.pick(['plane', 'flat', 'window']) }),
    ...(operator === 'maxUnpool' && { outputSize: spatial }),
  };
  return { shape, options };
}

/** @type {Maker} */
function adaptivePooling({ dice, elements }) {
  const { spatial, shape, layout } = images(dice, elements);
  const outputSize = spatial.map((size) =>
    dice.pick([
      dice.upTo(size),
      dice.between(1, size),
      Math.ceil(size * 1.5 * dice.fraction() + 0.1),
    ]),
  );
  return { shape, options: { outputSize, ...layout } };
}

/** @type {(draft: Draft) => { shape: number[], axis: number, length: number }} */
function alongAxis({ dice, elements }) {
  const shape = dice.shape(dice.pick([1, 2, 2, 2, 3, 3, 4, 5, 8]), elements);
  const axis = dice.between(0, shape.length - 1);
  return { shape, axis, length: shape[axis] };
}

/** @type {Maker} */
function reduction(draft) {
  const { dice } = draft;
  const { shape, axis } = alongAxis(draft);
  const several = [...shape.keys()].filter((other) => other === axis || dice.chance(0.5));
  const masked = { axes: axis, mask: shape.slice(0, axis + 1) };
  return {
    shape,
    options: dice.pick([{}, { axes: axis }, { axes: axis }, { axes: several }, masked]),
  };
}

/** @type {Maker} */
function argument(draft) {
  const { shape, axis, length } = alongAxis(draft);
  const options = { axis, ...(length < 256 && draft.dice.maybe(0.3, { indexType: 'uint8' })) };
  return { shape, options: draft.dice.maybe(0.85, options) };
}

/** @type {Maker} */
function envelope(draft) {
  const { dice, uses } = draft;
  const { shape, axis, length } = alongAxis(draft);
  const count = dice.pick([dice.upTo(length), dice.between(1, length)]);
  const edges = () =>
    Array.from({ length: Math.min(count, 5000) + 1 }, () => dice.between(0, length)).sort(
      (a, b) => a - b,
    );
  const buckets =
    uses('charts') && dice.chance(0.3)
      ? { edges: edges() }
      : dice.pick([{ buckets: count }, { bucketSize: dice.upTo(length) }]);
  return {
    shape,
    options: { axis, ...buckets, ...(uses('charts') && dice.maybe(0.3, { indices: true })) },
  };
}

/** @type {Maker} */
function topK(draft) {
  const { shape, axis, length } = alongAxis(draft);
  return { shape, options: { axis, k: draft.dice.upTo(length), largest: draft.dice.chance(0.7) } };
}

/** @type {Maker} */
function softmax(draft) {
  const { shape, axis } = alongAxis(draft);
  return {
    shape,
    options: {
      axis,
      ...(draft.uses('temperature') && draft.dice.maybe(0.3, { temperature: 0.7 })),
    },
  };
}

/** @type {Maker} */
function findPeaks({ dice, elements, uses }) {
  const { spatial, shape, layout } = images(dice, elements);
  const options = {
    window: spatial.map((size) => odd(tapsFor(dice, size))),
    ...layout,
    ...dice.maybe(0.7, { limit: dice.upTo(1000) }),
    ...dice.maybe(0.3, { threshold: 0.5 }),
    ...(uses('peaks') && { plateaus: dice.pick(['all', 'first']), largest: dice.chance(0.7) }),
  };
  return { shape, options };
}

/**
 * The resized tensor, which is never built, has up to about four times the input's elements.
 * @type {Maker}
 */
function labelMap({ dice, elements, uses }) {
  const { spatial, shape, channels, layout } = images(dice, elements, 2, true);
  const labels = Array.from({ length: channels }, () => dice.between(0, 255));
  const options = {
    size: spatial.map((size) => dice.between(1, 2 * size)),
    ...layout,
    ...dice.maybe(0.3, { alignCorners: true }),
    ...(channels <= 256 && dice.maybe(0.3, { indexType: 'uint8' })),
    ...(uses('labels') && {
      ...dice.maybe(0.3, { labels }),
      ...dice.maybe(0.3, { threshold: 0.5, background: 0 }),
    }),
  };
  return { shape, options };
}

/** @type {(dice: Dice, last: number) => number | number[]} */
const paint = (dice, last) =>
  last <= 8 && dice.chance(0.4)
    ? Array.from({ length: last }, () => dice.between(0, 100))
    : dice.pick([0, 100]);

/** @type {Maker} */
function pad(draft) {
  const { dice } = draft;
  const { shape } = alongAxis(draft);
  const share = Math.min(1, 2 / shape.length);
  const padding = shape.map((size) =>
    [0, 1].map(() => (dice.chance(0.6 * share) ? dice.upTo(size / 2) : 0)),
  );
  const [before, after] = padding[shape.length - 1];
  return {
    shape,
    options: { padding, value: paint(dice, before + shape[shape.length - 1] + after) },
  };
}

/** @type {Maker} */
function fill(draft) {
  const { dice } = draft;
  const { shape } = alongAxis(draft);
  const size = shape.map((whole) => (dice.chance(0.5) ? whole : dice.between(1, whole)));
  const start = shape.map((whole, axis) => dice.between(0, whole - size[axis]));
  return {
    shape,
    options: { value: paint(dice, shape[shape.length - 1]), ...dice.maybe(0.8, { start, size }) },
  };
}

/**
 * Each family's operators, as often as they are drawn.
 * @type {[Maker, string[]][]}
 */
const FAMILIES = [
  [pooling, ['maxPool', 'maxPool', 'minPool', 'averagePool', 'averagePool', 'l2Pool']],
  [pooling, ['argMaxPool', 'argMinPool', 'maxUnpool']],
  [adaptivePooling, ['adaptiveMaxPool', 'adaptiveMinPool', 'adaptiveAveragePool']],
  [reduction, ['reduceMax', 'reduceMin', 'reduceMean']],
  [argument, ['argMax', 'argMin']],
  [envelope, ['envelope', 'envelope']],
  [topK, ['topK']],
  [softmax, ['softmax', 'logSoftmax']],
  [findPeaks, ['findPeaks']],
  [labelMap, ['labelMap']],
  [pad, ['pad']],
  [fill, ['fill']],
];
const DRAWS = FAMILIES.flatMap(([make, names]) => names.map((operator) => ({ make, operator })));

const NARROW_FLOATS = /^(l2Pool|softmax|logSoftmax|labelMap)$/;

/** @type {(draft: Draft) => Dtype} */
function typeFor({ dice, operator, uses }) {
  /** @type {Dtype[]} */
  const types = ['float32', 'float32', 'float16'];
  if (NARROW_FLOATS.test(operator)) return dice.pick(types);
  if (uses('types') || operator !== 'reduceMean') types.push('uint8', 'uint8', 'int8', 'int16');
  if (uses('types')) types.push('float64', 'uint16', 'int32', 'uint32');
  return dice.pick(types);
}

/**
 * A crop, one channel of three, a flip, or a transposition. It reaches over at most three times its
 * own elements.
 * @type {(dice: Dice, shape: number[]) => View}
 */
function viewOf(dice, shape) {
  const [dense, axis] = [denseSteps(shape), dice.between(0, shape.length - 1)];
  const wider = denseSteps(shape.with(axis, shape[axis] + dice.upTo(shape[axis])));
  return dice.pick([
    { steps: wider, offset: wider[axis] },
    { steps: wider, offset: 0 },
    { steps: dense.map((step) => 3 * step), offset: 1 },
    { steps: dense.with(axis, -dense[axis]), offset: (shape[axis] - 1) * dense[axis] },
    { steps: denseSteps(shape.toReversed()).reverse(), offset: 0 },
  ]);
}

/**
 * The elements that a call's input array must have.
 * @param {Call} call
 */
export const extentOf = ({ shape, view }) =>
  view?.steps.reduce((sum, step, i) => sum + Math.max(step, 0) * (shape[i] - 1), view.offset + 1) ??
  product(shape);

/**
 * A call depends on nothing but these arguments, so any one can be made again.
 * @type {(settings: { seed: number, elements: number, extras: string[] }, number: number) => Call}
 */
export function makeCall({ seed, elements, extras }, number) {
  const dice = new Dice(seed, number);
  const uses = (/** @type {string} */ extra) => extras.includes(extra);
  const { make, operator: drawn } = dice.pick(DRAWS);
  const operator = drawn === 'argMinPool' && !uses('charts') ? 'argMaxPool' : drawn;
  const draft = { dice, elements, operator, uses };
  const dtype = typeFor(draft);
  const isFloat = dtype.startsWith('float');
  const kinds = Object.keys(KINDS).filter((kind) => isFloat || !FLOAT_KINDS.includes(kind));
  const kind = dice.chance(0.4) ? 'random' : dice.pick(kinds);
  const { shape, options } = make(draft);

  const canIgnore = !NARROW_FLOATS.test(operator) && operator !== 'pad' && operator !== 'fill';
  if (uses('ignore') && canIgnore && dice.chance(0.25)) {
    options.ignore = kind.includes('NaN') ? 'NaN' : 0;
  }
  const isView = uses('views') && operator !== 'maxUnpool' && dice.chance(0.2);
  return { operator, dtype, shape, kind, ...(isView && { view: viewOf(dice, shape) }), options };
}
