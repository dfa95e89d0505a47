// Every operator as docs/semantics.md defines it, one element at a time and in float64.
// Results are `{ numbers, shape, dtype }`; float sums add the `slack` that each element may have.
// Nothing is worked out until it is read, and `at` reads one element, for the benchmark's large jobs.
import { isFloat, LIMITS, numbersOf, product } from './elements.mjs';

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const offset = (shape, point) => point.reduce((at, x, axis) => at * shape[axis] + x, 0);
const inside = (shape, point) => point.every((x, axis) => x >= 0 && x < shape[axis]);
const fromEnd = (axis, shape) => (axis < 0 ? axis + shape.length : axis);
const sides = (pad) => (Array.isArray(pad) ? pad : [pad, pad]);

/** Every way to take one entry from each list, in row-major order. */
const combine = (lists) =>
  lists.reduce((heads, list) => heads.flatMap((head) => list.map((x) => [...head, x])), [[]]);
const pointAt = (shape, i) =>
  shape.map((size, axis) => Math.floor(i / product(shape.slice(axis + 1))) % size);
const points = (shape) => combine(shape.map((size) => range(0, size)));

/** The offsets of `combine(lists)`, with NaN for a point outside the shape. */
function offsetsOf(shape, lists) {
  let offsets = [0];
  lists.forEach((list, axis) => {
    const [outer, size] = [offsets, shape[axis]];
    offsets = [];
    for (const at of outer)
      for (const c of list) offsets.push(c >= 0 && c < size ? at * size + c : NaN);
  });
  return offsets;
}

/** A tensor's numbers, not copied unless they must be decoded. */
const elementsOf = (x) => (x.dtype === 'float16' ? numbersOf(x) : x.data);

/** Keeps what a function gave for each key. */
function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const lowest = (dtype) => LIMITS[dtype]?.[0] ?? -Infinity;
const highest = (dtype) => LIMITS[dtype]?.[1] ?? Infinity;

// Folds: from the numbers of one window to a value, or to a value and its slack.

const max = (numbers, dtype) => [numbers.reduce((a, b) => Math.max(a, b), lowest(dtype))];
const min = (numbers, dtype) => [numbers.reduce((a, b) => Math.min(a, b), highest(dtype))];

function bounded(exact, bound, dtype) {
  const rounding = dtype === 'float16' ? Math.abs(exact) / 2 ** 10 + 2 ** -24 : 1e-37;
  return [exact, Number.isFinite(exact) ? bound + rounding : 0];
}

function exactMean(numbers, dtype, count = numbers.length) {
  const exact = sum(numbers) / count;
  if (!isFloat(dtype)) return [exact];
  const share = dtype === 'float64' ? 1.1e-12 : 1.1e-5;
  return bounded(exact, (share * sum(numbers.map(Math.abs))) / count, dtype);
}

function mean(numbers, dtype, count, ignore) {
  const [exact, slack] = exactMean(numbers, dtype, count);
  if (isFloat(dtype)) return [exact, slack];
  const rounded = Math.sign(exact) * Math.round(Math.abs(exact)) + 0;
  return [rounded === ignore ? rounded + (exact < rounded ? -1 : 1) : rounded];
}

function norm(numbers, dtype) {
  const exact = Math.sqrt(sum(numbers.map((x) => x * x)));
  return bounded(exact, 1.1e-5 * exact, dtype);
}

// Missing data. For a float type, `ignore` must be a number that the type holds.

function missing({ dtype }, { ignore }) {
  const fits = Number.isInteger(ignore) && ignore >= lowest(dtype) && ignore <= highest(dtype);
  const applies = ignore !== undefined && (isFloat(dtype) || fits);
  const isPresent = (number) => !applies || ![ignore].includes(number);
  return {
    isPresent,
    /** The positions of the numbers that take part. */
    present: (numbers) => range(0, numbers.length).filter((i) => isPresent(numbers[i])),
    /** Folds the numbers that take part, and takes the others off `count`. */
    fold(fold, numbers, count = numbers.length) {
      const left = numbers.filter(isPresent);
      if (applies && left.length === 0) return [ignore];
      return fold(left, dtype, count - numbers.length + left.length, ignore);
    },
  };
}

/** The position of the first NaN, or else of the first greatest number; -1 if none takes part. */
function best(numbers, sign = 1, positions = range(0, numbers.length)) {
  const beats = (i, j) => !Number.isNaN(numbers[j]) && !(sign * numbers[i] <= sign * numbers[j]);
  return positions.reduce((leader, i) => (leader < 0 || beats(i, leader) ? i : leader), -1);
}

/** `element` takes a point and its offset, and gives a value, or a value and its slack. */
function build(shape, dtype, element) {
  const at = (i) => element(pointAt(shape, i), i);
  let all, numbers, slack;
  const column = (n) => (all ??= range(0, product(shape)).map(at)).map((pair) => pair[n]);
  return {
    shape,
    dtype,
    at,
    get numbers() {
      return (numbers ??= column(0));
    },
    get slack() {
      return (slack ??= column(1));
    },
  };
}

/** Reads `x` at the points of a box, given as one list of coordinates for each axis. */
function reader(x) {
  const numbers = elementsOf(x);
  return (lists) => offsetsOf(x.shape, lists).map((at) => numbers[at]);
}

/** Folds the elements at some offsets. With `alpha`, a colour's weight is its pixel's last byte. */
function folder(x, options, fold) {
  const [numbers, gaps] = [elementsOf(x), missing(x, options)];
  return (offsets, count) => {
    const values = offsets.map((at) => numbers[at]);
    if (!options.alpha || offsets[0] % 4 === 3) return gaps.fold(fold, values, count);
    const alphas = offsets.map((at) => numbers[at | 3]);
    return fold(
      values.map((value, i) => value * alphas[i]),
      x.dtype,
      sum(alphas) || 1,
    );
  };
}

/** The positions of the spatial axes. */
function spatialAxes(shape, count, layout) {
  const end = layout === 'nhwc' && shape.length > count ? shape.length - 1 : shape.length;
  return range(end - count, end);
}

/** For each axis: the input coordinates of each output's taps, padded ones included. */
function slide(shape, { window, strides = 1, dilations = 1, padding = 0, ceilMode, layout }) {
  const axes = spatialAxes(shape, window.length, layout);
  return shape.map((size, axis) => {
    const i = axes.indexOf(axis);
    if (i < 0) return { after: 0, count: size, taps: (o) => [o] };
    const [stride, dilation] = [strides[i] ?? strides, dilations[i] ?? dilations];
    const span = (window[i] - 1) * dilation + 1;
    let [before, after] = [0, 0];
    if (typeof padding !== 'string') [before, after] = sides(padding[i] ?? padding);
    else if (padding !== 'valid') {
      const total = Math.max(0, (Math.ceil(size / stride) - 1) * stride + span - size);
      before = padding === 'same' ? Math.floor(total / 2) : Math.ceil(total / 2);
      after = total - before;
    }
    let count = (ceilMode ? Math.ceil : Math.floor)((size + before + after - span) / stride) + 1;
    if (ceilMode && (count - 1) * stride - before >= size) count--;
    const taps = (o) => range(0, window[i]).map((tap) => o * stride - before + tap * dilation);
    return { after, count, taps };
  });
}

const tapsAt = (plan, point) => plan.map(({ taps }, axis) => taps(point[axis]));
const outputShape = (plan) => plan.map(({ count }) => count);

/** For each tap of the window, in row-major order: whether it takes part. */
function footprintOf({ window, footprint }) {
  if (footprint !== 'ellipse') return footprint && Array.from(footprint.data ?? footprint, Number);
  const [ry, rx] = window.map((size) => (size - 1) / 2);
  if (ry === 0) return [true];
  return points(window).map(
    ([y, x]) => Math.abs(x - rx) <= Math.round(rx * Math.sqrt(1 - (y - ry) ** 2 / ry ** 2)),
  );
}

const pool = (fold) => (x, options) => {
  const [plan, footprint] = [slide(x.shape, options), footprintOf(options)];
  const [low, high] = options.clamp ?? [-Infinity, Infinity];
  function clamped(...given) {
    const [value, slack] = fold(...given);
    return [Math.min(Math.max(value, low), high), slack];
  }
  const foldAt = folder(x, options, clamped);
  return build(outputShape(plan), x.dtype, (point) => {
    const taps = tapsAt(plan, point);
    const real = offsetsOf(x.shape, taps).filter((at, i) => at >= 0 && (footprint?.[i] ?? true));
    const declared = taps.map((list, axis) =>
      list.filter((c) => c < x.shape[axis] + plan[axis].after),
    );
    const count = options.countPadding ? product(declared.map((list) => list.length)) : real.length;
    return foldAt(real, count);
  });
};

const argPool = (sign) => (x, options) => {
  const [plan, numbers, gaps] = [slide(x.shape, options), elementsOf(x), missing(x, options)];
  const axes = spatialAxes(x.shape, options.window.length, options.layout);
  const spatial = (list) => axes.map((axis) => list[axis]);
  const shape = outputShape(plan);
  const winner = remembered((i) => {
    const taps = offsetsOf(x.shape, tapsAt(plan, pointAt(shape, i)));
    const real = taps.filter((at) => at >= 0);
    const seen = real.map((at) => numbers[at]);
    const flat = real[best(seen, sign, gaps.present(seen))];
    if (flat === undefined) return { value: options.ignore, plane: -1, flat: -1, window: -1 };
    const plane = offset(spatial(x.shape), spatial(pointAt(x.shape, flat)));
    return { value: numbers[flat], plane, flat, window: taps.indexOf(flat) };
  });
  return {
    values: build(shape, x.dtype, (_, i) => [winner(i).value]),
    indices: build(shape, 'int32', (_, i) => [winner(i)[options.indexing ?? 'plane']]),
  };
};

function maxUnpool({ values, indices }, options) {
  const { outputSize, layout, indexing = 'plane', fill = 0 } = options;
  const axes = spatialAxes(values.shape, outputSize.length, layout);
  const shape = values.shape.map((size, axis) => outputSize[axes.indexOf(axis)] ?? size);
  const plan = indexing === 'window' && slide(shape, options);
  const [plane, source] = [points(outputSize), numbersOf(values)];
  const numbers = Array(product(shape)).fill(fill);
  points(values.shape).forEach((point, i) => {
    const index = Number(indices.data[i]);
    if (index === -1) return;
    const target = {
      flat: () => index,
      plane: () =>
        offset(
          shape,
          point.map((c, axis) => plane[index][axes.indexOf(axis)] ?? c),
        ),
      window: () => offset(shape, combine(tapsAt(plan, point))[index]),
    };
    numbers[target[indexing]()] = source[i];
  });
  return build(shape, values.dtype, (_, i) => [numbers[i]]);
}

const bucket = (i, count, size) =>
  range(Math.floor((i * size) / count), Math.ceil(((i + 1) * size) / count));

const adaptivePool = (fold) => (x, options) => {
  const { outputSize, layout } = options;
  const [axes, foldAt] = [
    spatialAxes(x.shape, outputSize.length, layout),
    folder(x, options, fold),
  ];
  const shape = x.shape.map((size, axis) => outputSize[axes.indexOf(axis)] ?? size);
  const boxAt = (point) => point.map((c, axis) => bucket(c, shape[axis], x.shape[axis]));
  return build(shape, x.dtype, (point) => foldAt(offsetsOf(x.shape, boxAt(point))));
};

/** Gives `fold` the box that each output covers. */
function collapse(x, given, keepDims, dtype, fold) {
  const axes = given === undefined ? range(0, x.shape.length) : [given].flat();
  const gone = (axis) => axes.some((each) => fromEnd(each, x.shape) === axis);
  const kept = x.shape.map((size, axis) => (gone(axis) ? 1 : size));
  const result = build(kept, dtype, (point) =>
    fold(point.map((c, axis) => (gone(axis) ? range(0, x.shape[axis]) : [c]))),
  );
  const shape = keepDims ? kept : kept.filter((_, axis) => !gone(axis));
  return Object.assign(result, { shape, isNumber: given === undefined && keepDims === undefined });
}

const reduce =
  (fold) =>
  (x, { axes, keepDims, mask, ignore } = {}) => {
    const foldAt = folder(x, { ignore }, fold);
    const dtype = fold === exactMean && !isFloat(x.dtype) ? 'float64' : x.dtype;
    const flags = mask?.data ?? mask;
    const counts = (at) => !mask || Number(flags[Math.floor((at * flags.length) / x.data.length)]);
    return collapse(x, axes, keepDims, dtype, (box) =>
      foldAt(offsetsOf(x.shape, box).filter(counts)),
    );
  };

const argReduce =
  (sign) =>
  (x, { axis, keepDims, indexType = 'int32', ignore } = {}) => {
    const [read, gaps] = [reader(x), missing(x, { ignore })];
    return collapse(x, axis, keepDims, indexType, (box) => {
      const seen = read(box);
      const index = best(seen, sign, gaps.present(seen));
      return [indexType === 'uint8' && index === -1 ? 255 : index];
    });
  };

/** Gives, for a point, what `transform` makes of the line of `x` through it along an axis. */
function alongAxis(x, axis, transform) {
  const read = reader(x);
  const line = remembered((start) =>
    transform(
      read(
        pointAt(x.shape, start)
          .map((c) => [c])
          .with(axis, range(0, x.shape.at(axis))),
      ),
    ),
  );
  return (point) => line(offset(x.shape, point.with(axis, 0)));
}

/** Orders numbers upwards, with NaN last and the two zeros tied. */
const ascending = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a > b) - (a < b);

function topK(x, { k, axis = -1, largest = true, resultType = x.dtype, ignore }) {
  const { present } = missing(x, { ignore });
  const ranked = alongAxis(x, axis, (line) =>
    present(line)
      .sort((i, j) => (largest ? -1 : 1) * ascending(line[i], line[j]))
      .slice(0, k)
      .map((i) => [line[i], i]),
  );
  const winner = (point) => ranked(point)[point.at(axis)] ?? [ignore, -1];
  return {
    values: build(x.shape.with(axis, k), resultType, (point) => [winner(point)[0]]),
    indices: build(x.shape.with(axis, k), 'int32', (point) => [winner(point)[1]]),
  };
}

const normalise =
  (finish) =>
  (x, { axis = -1, resultType = x.dtype, temperature } = {}) => {
    const logarithms = alongAxis(x, axis, (given) => {
      const line = given.map((v) => v / (temperature ?? 1));
      const [top] = max(line, x.dtype);
      const logTotal = Math.log(sum(line.map((v) => Math.exp(v - top))));
      return line.map((v) => v - top - logTotal);
    });
    return build(x.shape, resultType, (point) => {
      const [exact, bound] = finish(logarithms(point)[point.at(axis)]);
      return bounded(exact, temperature ? 3 * bound : bound, resultType);
    });
  };

function envelope(x, { buckets, bucketSize, edges, axis = -1, indices, ignore }) {
  const [size, gaps] = [x.shape.at(axis), missing(x, { ignore })];
  const count = edges ? edges.length - 1 : (buckets ?? Math.ceil(size / bucketSize));
  function members(i) {
    if (edges) return range(edges[i], edges[i + 1]);
    if (buckets) {
      const [start, next] = [i, i + 1].map((j) => Math.floor((j * size) / count));
      return range(start, Math.min(Math.max(next, start + 1), size));
    }
    return range(i * bucketSize, Math.min(size, (i + 1) * bucketSize));
  }
  const read = reader(x);
  const perBucket = (dtype, element) =>
    build(x.shape.with(axis, count), dtype, (point) => {
      const at = members(point.at(axis));
      return element(read(point.map((c) => [c]).with(axis, at)), at);
    });
  const side = (fold) => perBucket(x.dtype, (seen) => gaps.fold(fold, seen));
  const where = (sign) =>
    perBucket('int32', (seen, at) => [at[best(seen, sign, gaps.present(seen))] ?? -1]);
  return {
    min: side(min),
    max: side(max),
    ...(indices && { minIndices: where(-1), maxIndices: where(1) }),
  };
}

function findPeaks(x, options) {
  const { window, layout, threshold = -Infinity, limit, plateaus, largest = true } = options;
  const [numbers, gaps] = [elementsOf(x), missing(x, options)];
  const plan = slide(x.shape, { window, layout, padding: 'same' });
  const sign = largest ? 1 : -1;
  const bar = threshold === -Infinity ? threshold : sign * threshold;
  const yieldsTo = (i, j) =>
    gaps.isPresent(numbers[j]) &&
    (numbers[j] === numbers[i]
      ? plateaus === 'first' && j < i
      : !(sign * numbers[j] < sign * numbers[i]));
  const isPeak = (i) =>
    !offsetsOf(x.shape, tapsAt(plan, pointAt(x.shape, i))).some((j) => j >= 0 && yieldsTo(i, j));
  const bestFirst = gaps
    .present(numbers)
    .filter((i) => sign * numbers[i] > bar)
    .sort((i, j) => sign * ascending(numbers[j], numbers[i]));
  const peaks = [];
  for (const i of bestFirst) if (peaks.length !== limit && isPeak(i)) peaks.push(i);
  return {
    values: build([peaks.length], x.dtype, ([n]) => [numbers[peaks[n]]]),
    coordinates: build([peaks.length, x.shape.length], 'int32', ([n, axis]) => [
      pointAt(x.shape, peaks[n])[axis],
    ]),
  };
}

function labelMap(x, options) {
  const {
    size,
    layout,
    alignCorners,
    indexType = 'int32',
    labels,
    threshold,
    background,
  } = options;
  const { fround } = Math;
  const [numbers, axes] = [elementsOf(x), spatialAxes(x.shape, 2, layout)];
  const channelAxis = layout === 'nhwc' ? x.shape.length - 1 : x.shape.length - 3;
  /** Blends the two samples around output `i` of a spatial axis. */
  function blend(which, i, sample) {
    const [from, to] = [x.shape[axes[which]], size[which]];
    const [top, bottom] = alignCorners
      ? [i * (from - 1), Math.max(to - 1, 1)]
      : [Math.max((2 * i + 1) * from - to, 0), 2 * to];
    const first = Math.floor(top / bottom);
    const w = first + 1 < from ? fround((top % bottom) / bottom) : 0;
    if (w === 0) return sample(first);
    return fround(fround(fround(1 - w) * sample(first)) + fround(w * sample(first + 1)));
  }
  return build([...x.shape.slice(0, -3), ...size], indexType, (point) => {
    const scores = range(0, x.shape[channelAxis]).map((channel) => {
      const at = (...pixel) => [...point.slice(0, -2), ...pixel].toSpliced(channelAxis, 0, channel);
      return blend(0, point.at(-2), (row) =>
        blend(1, point.at(-1), (column) => numbers[offset(x.shape, at(row, column))]),
      );
    });
    const winner = best(scores);
    const isBackground = threshold !== undefined && !(scores[winner] > threshold);
    return [(isBackground ? background : (labels?.[winner] ?? winner)) | 0];
  });
}

const paint = (value, point) => (typeof value === 'number' ? value : value[point.at(-1)]);

function fill(x, { value, start = x.shape.map(() => 0), size = x.shape }) {
  const numbers = numbersOf(x);
  return build(x.shape, x.dtype, (point, i) => [
    inside(
      size,
      point.map((c, axis) => c - start[axis]),
    )
      ? paint(value, point)
      : numbers[i],
  ]);
}

function pad(x, { padding, value = 0 }) {
  const [numbers, amounts] = [numbersOf(x), padding.map(sides)];
  return build(
    x.shape.map((size, axis) => size + sum(amounts[axis])),
    x.dtype,
    (point) => {
      const source = point.map((c, axis) => c - amounts[axis][0]);
      return [inside(x.shape, source) ? numbers[offset(x.shape, source)] : paint(value, point)];
    },
  );
}

export const reference = {
  maxPool: pool(max),
  minPool: pool(min),
  averagePool: pool(mean),
  l2Pool: pool(norm),
  argMaxPool: argPool(1),
  argMinPool: argPool(-1),
  maxUnpool,
  adaptiveMaxPool: adaptivePool(max),
  adaptiveMinPool: adaptivePool(min),
  adaptiveAveragePool: adaptivePool(mean),
  reduceMax: reduce(max),
  reduceMin: reduce(min),
  reduceMean: reduce(exactMean),
  argMax: argReduce(1),
  argMin: argReduce(-1),
  topK,
  softmax: normalise((log) => [Math.exp(log), 1.1e-5 * Math.exp(log)]),
  logSoftmax: normalise((log) => [log, 1.1e-5 * (Math.abs(log) + 1)]),
  envelope,
  findPeaks,
  labelMap,
  fill,
  pad,
};
