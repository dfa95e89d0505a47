// Random valid calls of every operator, with the reference's answer.
import { inspect } from 'node:util';

import { createRandom } from './random.mjs';
import { reference } from './reference.mjs';
import { isFloat, LIMITS, numbersOf, product, tensor } from './tensors.mjs';

const FLOATS = ['float32', 'float16'];
export const TYPES = [...FLOATS, 'float64', ...Object.keys(LIMITS)];
const SPECIALS = [NaN, Infinity, -Infinity, 0, -0];
const MASK_ARRAYS = [Uint8Array, Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];

/** Generators of `[input, options]`, for tensors of about `elements` elements. */
function generators({ chance, int, list, pick, unit }, elements) {
  const maybe = (options) => (chance(0.5) ? options : {});
  const anyAxis = (shape) => int(-shape.length, shape.length - 1);

  function number(dtype) {
    if (dtype === 'float64') return int(-400, 400) / 32 + int(0, 1) * 2 ** -40;
    return isFloat(dtype) ? int(-400, 400) / 32 : int(...LIMITS[dtype]);
  }

  function random(types, shape) {
    const dtype = pick(types);
    const rarity = isFloat(dtype) && chance(0.3) ? Math.min(0.05, 8 / product(shape)) : 0;
    // A few distinct values give ties and plateaus.
    const few = chance(0.25) && list(3, () => number(dtype));
    const ordinary = () => (few ? pick(few) : number(dtype));
    const numbers = list(product(shape), () => (chance(rarity) ? pick(SPECIALS) : ordinary()));
    return tensor(dtype, shape, numbers);
  }

  /** Makes few, half or nearly all of a tensor's elements missing, and gives the option. */
  function withGaps(x) {
    if (!chance(0.4)) return {};
    const bounds = LIMITS[x.dtype] ?? [NaN, NaN, -Infinity];
    const [ignore, share] = [pick([...bounds, 0, number(x.dtype)]), pick([0.05, 0.5, 0.95])];
    const numbers = numbersOf(x).map((each) => (chance(share) ? ignore : each));
    x.data = tensor(x.dtype, x.shape, numbers).data;
    return { ignore };
  }
  const gappy = (generate) => () => {
    const [x, options] = generate();
    return [x, { ...options, ...withGaps(x) }];
  };

  /** Shares the elements out unevenly among the axes. */
  function randomShape(rank = int(1, 4)) {
    const shares = list(rank, () => unit() + 0.1);
    const total = shares.reduce((a, b) => a + b);
    return shares.map((share) => Math.round(elements ** (share / total)));
  }

  function image(count = int(1, 3), others = int(0, 2)) {
    const [shape, layout] = [randomShape(count + others), pick(['nhwc', 'nchw'])];
    const first = others === 0 ? 0 : others - (layout === 'nhwc' ? 1 : 0);
    return { shape, layout, sizes: shape.slice(first, first + count) };
  }

  function windows() {
    const { shape, layout, sizes } = image();
    const window = sizes.map((size) => int(1, Math.min(size, 6 - sizes.length)));
    const fits = sizes.every((size, i) => size >= 2 * window[i]);
    const padding = pick([
      'valid',
      'same',
      'same-lower',
      Math.min(...window) - 1,
      window.map((size) => pick([int(0, size - 1), [int(0, size - 1), int(0, size - 1)]])),
    ]);
    const strides = pick([int(1, 3), sizes.map(() => int(1, 3))]);
    const options = { window, strides, padding, layout, ceilMode: chance(0.3) };
    return { shape, sizes, options: { ...options, ...(fits ? maybe({ dilations: 2 }) : {}) } };
  }

  const pool =
    (types, more = () => ({})) =>
    () => {
      const { shape, options } = windows();
      return [random(types, shape), { ...options, ...more() }];
    };
  const clamp = () => maybe({ clamp: [2, 9] });
  const indexing = () => maybe({ indexing: pick(['plane', 'flat', 'window']) });

  /** A centred window always has its middle tap inside the input. */
  function brush() {
    const isRound = chance(0.5);
    const { shape, layout, sizes } = image(isRound ? 2 : int(1, 2));
    const window = sizes.map(() => pick(isRound ? [3, 5] : [1, 3, 5]));
    const taps = list(product(window), (i) => (i === product(window) >> 1 ? 1 : pick([0, 0, 2])));
    const data = pick(MASK_ARRAYS).from(taps);
    const footprint = isRound ? 'ellipse' : pick([data, { data, shape: window }]);
    const dilations = sizes.map(() => pick([1, 1, 2]));
    const padding = window.map((size, i) => (size >> 1) * dilations[i]);
    const strides = pick([1, sizes.map(() => int(1, 3))]);
    const options = { window, strides, dilations, padding, layout, footprint };
    return [random(TYPES, shape), { ...options, ...clamp() }];
  }
  const extremePool = () => (chance(0.25) ? brush() : pool(TYPES, clamp)());

  function maxUnpool() {
    const { shape, sizes, options } = windows();
    const input = random(TYPES, shape);
    Object.assign(options, indexing(), withGaps(input));
    const pooled = reference.argMaxPool(input, options);
    const [values, indices] = Object.values(pooled).map((x) => tensor(x.dtype, x.shape, x.numbers));
    return [
      { values, indices },
      { ...options, outputSize: sizes, ...maybe({ fill: 7 }) },
    ];
  }

  function adaptivePool() {
    const { shape, layout, sizes } = image();
    return [random(TYPES, shape), { outputSize: sizes.map((size) => int(1, size + 1)), layout }];
  }

  function reduce() {
    const x = random(TYPES, randomShape());
    const axis = anyAxis(x.shape);
    const shape = x.shape.slice(0, axis === -1 ? undefined : axis + 1);
    const data = pick(MASK_ARRAYS).from(list(product(shape), () => pick([0, 1, 2])));
    const some = x.shape.map((_, i) => i).filter((i) => i === x.shape.length >> 1 || chance(0.5));
    const choice = pick([
      {},
      { axes: axis },
      { axes: some },
      { axes: axis, mask: pick([data, { data, shape }]) },
    ]);
    return [x, { ...choice, ...maybe({ keepDims: chance(0.5) }) }];
  }

  function argReduce() {
    const x = random(TYPES, randomShape());
    const axis = anyAxis(x.shape);
    const narrow = x.shape.at(axis) <= 255 ? maybe({ indexType: 'uint8' }) : {};
    return [
      x,
      { ...(chance(0.8) ? { axis, ...narrow } : {}), ...maybe({ keepDims: chance(0.5) }) },
    ];
  }

  const alongAxis = (types, more) => () => {
    const x = random(types, randomShape());
    const options = maybe({ axis: anyAxis(x.shape) });
    return [x, { ...options, ...more(x, x.shape.at(options.axis ?? -1)) }];
  };
  const widen = (x) => (x.dtype === 'float16' ? maybe({ resultType: 'float32' }) : {});

  const softmax = alongAxis(FLOATS, (x) => ({
    ...widen(x),
    ...maybe({ temperature: pick([0.7, 3]) }),
  }));

  function buckets(_, size) {
    const edges = list(int(2, 9), () => int(0, size)).sort((a, b) => a - b);
    const amount = int(1, size + 2);
    const cut = pick([{ buckets: amount }, { bucketSize: amount }, { edges }]);
    return { ...cut, ...maybe({ indices: chance(0.8) }) };
  }

  function findPeaks() {
    const { shape, layout, sizes } = image(int(1, 2));
    const window = sizes.map(() => pick([1, 3, 5]));
    const options = {
      window,
      layout,
      ...maybe({ threshold: 1.5 }),
      ...maybe({ limit: int(1, 20) }),
      ...maybe({ plateaus: pick(['all', 'first']) }),
      ...maybe({ largest: chance(0.3) }),
    };
    return [random(TYPES, shape), options];
  }

  function labelMap() {
    const { shape, layout, sizes } = image(2, int(1, 2));
    const options = {
      size: sizes.map((size) => int(1, 2 * size)),
      layout,
      alignCorners: chance(0.5),
    };
    const narrow = Math.max(...shape) <= 256 ? maybe({ indexType: 'uint8' }) : {};
    const label = () => int(0, narrow.indexType ? 255 : 2 ** 32 - 1);
    const labels = maybe({ labels: list(shape.at(layout === 'nhwc' ? -1 : -3), label) });
    const cutOff = maybe({ threshold: 4, background: label() });
    return [random(FLOATS, shape), { ...options, ...narrow, ...labels, ...cutOff }];
  }

  const paint = (dtype, length) => pick([number(dtype), list(length, () => number(dtype))]);

  function fill() {
    const x = random(TYPES, randomShape());
    const start = x.shape.map((size) => int(0, size >> 1));
    const size = x.shape.map((whole, axis) => int(1, whole - start[axis]));
    return [
      x,
      { value: paint(x.dtype, x.shape.at(-1)), ...pick([{}, { start }, { start, size }]) },
    ];
  }

  function pad() {
    const x = random(TYPES, randomShape());
    const padding = x.shape.map(() => pick([int(0, 1), [int(0, 2), int(0, 2)]]));
    const last = padding.at(-1);
    const length = x.shape.at(-1) + (last[0] ?? last) + (last[1] ?? last);
    return [x, { padding, ...maybe({ value: paint(x.dtype, length) }) }];
  }

  return {
    maxPool: gappy(extremePool),
    minPool: gappy(extremePool),
    averagePool: gappy(pool(TYPES, () => ({ ...clamp(), ...maybe({ countPadding: true }) }))),
    l2Pool: pool(FLOATS),
    argMaxPool: gappy(pool(TYPES, indexing)),
    argMinPool: gappy(pool(TYPES, indexing)),
    maxUnpool,
    adaptiveMaxPool: gappy(adaptivePool),
    adaptiveMinPool: gappy(adaptivePool),
    adaptiveAveragePool: gappy(adaptivePool),
    reduceMax: gappy(reduce),
    reduceMin: gappy(reduce),
    reduceMean: gappy(reduce),
    argMax: gappy(argReduce),
    argMin: gappy(argReduce),
    topK: gappy(
      alongAxis(TYPES, (x, size) => ({ k: int(1, size), largest: chance(0.5), ...widen(x) })),
    ),
    softmax,
    logSoftmax: softmax,
    envelope: gappy(alongAxis(TYPES, buckets)),
    findPeaks: gappy(findPeaks),
    labelMap,
    fill,
    pad,
  };
}

export const OPERATORS = Object.keys(reference);

/** Gives `count` cases of one operator. The reference runs when `want` is first read. */
export function casesOf(operator, { count, elements, seed = 1 }) {
  const random = createRandom(seed * 1000 + OPERATORS.indexOf(operator));
  const generate = generators(random, elements)[operator];
  return random.list(count, () => {
    const [input, options] = generate();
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

export const takesOut = ({ operator, want }) =>
  !want.isNumber && operator !== 'fill' && operator !== 'findPeaks';
