// Every operator as docs/semantics.md defines it, one element at a time and in float64.
// Results are `{ numbers, shape, dtype }`; float sums add the `slack` that each element may have.
import { isFloat, LIMITS, numbersOf, product } from './tensors.mjs';

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const offset = (shape, point) => point.reduce((at, x, axis) => at * shape[axis] + x, 0);
const inside = (shape, point) => point.every((x, axis) => x >= 0 && x < shape[axis]);
const fromEnd = (axis, shape) => (axis < 0 ? axis + shape.length : axis);
const sides = (pad) => (Array.isArray(pad) ? pad : [pad, pad]);

/** Every way to take one entry from each list, in row-major order. */
const combine = (lists) =>
  lists.reduce((heads, list) => heads.flatMap((head) => list.map((x) => [...head, x])), [[]]);
const points = (shape) => combine(shape.map((size) => range(0, size)));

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

function build(shape, dtype, element) {
  const elements = points(shape).map(element);
  return { shape, dtype, numbers: elements.map(([x]) => x), slack: elements.map(([, x]) => x) };
}

/** Reads `x` at the points of a box, given as one list of coordinates for each axis. */
function reader(x) {
  const numbers = numbersOf(x);
  return (lists) => combine(lists).map((point) => numbers[offset(x.shape, point)]);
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
    if (i < 0) return { size, after: 0, taps: range(0, size).map((x) => [x]) };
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
    const taps = range(0, count).map((o) =>
      range(0, window[i]).map((tap) => o * stride - before + tap * dilation),
    );
    return { size, after, taps };
  });
}

const tapsAt = (plan, point) => plan.map(({ taps }, axis) => taps[point[axis]]);
const outputShape = (plan) => plan.map(({ taps }) => taps.length);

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
  const [plan, numbers, gaps] = [slide(x.shape, options), numbersOf(x), missing(x, options)];
  const footprint = footprintOf(options);
  const [low, high] = options.clamp ?? [-Infinity, Infinity];
  function clamped(...given) {
    const [value, slack] = fold(...given);
    return [Math.min(Math.max(value, low), high), slack];
  }
  return build(outputShape(plan), x.dtype, (point) => {
    const taps = tapsAt(plan, point);
    const real = combine(taps).filter((tap, i) => inside(x.shape, tap) && (footprint?.[i] ?? true));
    const declared = taps.map((list, axis) =>
      list.filter((c) => c < x.shape[axis] + plan[axis].after),
    );
    const count = options.countPadding ? product(declared.map((list) => list.length)) : real.length;
    return gaps.fold(
      clamped,
      real.map((tap) => numbers[offset(x.shape, tap)]),
      count,
    );
  });
};

const argPool = (sign) => (x, options) => {
  const [plan, numbers, gaps] = [slide(x.shape, options), numbersOf(x), missing(x, options)];
  const axes = spatialAxes(x.shape, options.window.length, options.layout);
  const spatial = (list) => axes.map((axis) => list[axis]);
  const winners = points(outputShape(plan)).map((point) => {
    const taps = combine(tapsAt(plan, point));
    const real = taps.filter((tap) => inside(x.shape, tap));
    const seen = real.map((each) => numbers[offset(x.shape, each)]);
    const tap = real[best(seen, sign, gaps.present(seen))];
    if (!tap) return { value: options.ignore, plane: -1, flat: -1, window: -1 };
    const [plane, flat] = [offset(spatial(x.shape), spatial(tap)), offset(x.shape, tap)];
    return { value: numbers[flat], plane, flat, window: taps.indexOf(tap) };
  });
  const shape = outputShape(plan);
  return {
    values: { shape, dtype: x.dtype, numbers: winners.map(({ value }) => value) },
    indices: { shape, dtype: 'int32', numbers: winners.map((w) => w[options.indexing ?? 'plane']) },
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
  return { shape, dtype: values.dtype, numbers };
}

const bucket = (i, count, size) =>
  range(Math.floor((i * size) / count), Math.ceil(((i + 1) * size) / count));

const adaptivePool =
  (fold) =>
  (x, { outputSize, layout, ignore }) => {
    const gaps = missing(x, { ignore });
    const [axes, read] = [spatialAxes(x.shape, outputSize.length, layout), reader(x)];
    const shape = x.shape.map((size, axis) => outputSize[axes.indexOf(axis)] ?? size);
    return build(shape, x.dtype, (point) =>
      gaps.fold(fold, read(point.map((c, axis) => bucket(c, shape[axis], x.shape[axis])))),
    );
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
  return { ...result, shape, isNumber: given === undefined && keepDims === undefined };
}

const reduce =
  (fold) =>
  (x, { axes, keepDims, mask, ignore } = {}) => {
    const [numbers, gaps] = [numbersOf(x), missing(x, { ignore })];
    const dtype = fold === exactMean && !isFloat(x.dtype) ? 'float64' : x.dtype;
    const rank = mask && fromEnd([axes].flat()[0], x.shape) + 1;
    const counts = (point) =>
      !mask || Number((mask.data ?? mask)[offset(x.shape, point.slice(0, rank))]);
    return collapse(x, axes, keepDims, dtype, (box) =>
      gaps.fold(
        fold,
        combine(box)
          .filter(counts)
          .map((point) => numbers[offset(x.shape, point)]),
      ),
    );
  };

const argReduce =
  (sign) =>
  (x, { axis, keepDims, indexType = 'int32', ignore } = {}) => {
    const [read, gaps] = [reader(x), missing(x, { ignore })];
    return collapse(x, axis, keepDims, indexType, (box) => {
      const index = best(read(box), sign, gaps.present(read(box)));
      return [indexType === 'uint8' && index === -1 ? 255 : index];
    });
  };

/** Turns each line of `x` along an axis into a list of `length` elements. */
function alongAxis(x, given, length, dtype, transform) {
  const [axis, read, lines] = [fromEnd(given, x.shape), reader(x), new Map()];
  return build(x.shape.with(axis, length ?? x.shape[axis]), dtype, (point) => {
    const key = offset(x.shape, point.with(axis, 0));
    if (!lines.has(key)) {
      lines.set(key, transform(read(point.map((c) => [c]).with(axis, range(0, x.shape[axis])))));
    }
    return lines.get(key)[point[axis]];
  });
}

/** Orders numbers upwards, with NaN last and the two zeros tied. */
const ascending = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a > b) - (a < b);

function topK(x, { k, axis = -1, largest = true, resultType = x.dtype, ignore }) {
  const { present } = missing(x, { ignore });
  const ranked = (line) => [
    ...present(line).sort((i, j) => (largest ? -1 : 1) * ascending(line[i], line[j])),
    ...Array(k).fill(-1),
  ];
  return {
    values: alongAxis(x, axis, k, resultType, (line) =>
      ranked(line).map((i) => [line[i] ?? ignore]),
    ),
    indices: alongAxis(x, axis, k, 'int32', (line) => ranked(line).map((i) => [i])),
  };
}

const normalise =
  (finish) =>
  (x, { axis = -1, resultType = x.dtype, temperature } = {}) =>
    alongAxis(x, axis, undefined, resultType, (given) => {
      const line = given.map((v) => v / (temperature ?? 1));
      const [top] = max(line, x.dtype);
      const logTotal = Math.log(sum(line.map((v) => Math.exp(v - top))));
      return line.map((v) => {
        const [exact, bound] = finish(v - top - logTotal);
        return bounded(exact, temperature ? 3 * bound : bound, resultType);
      });
    });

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
  const perBucket = (dtype, element) =>
    alongAxis(x, axis, count, dtype, (line) =>
      range(0, count).map((i) => element(line, members(i))),
    );
  const side = (fold) =>
    perBucket(x.dtype, (line, at) =>
      gaps.fold(
        fold,
        at.map((j) => line[j]),
      ),
    );
  const where = (sign) =>
    perBucket('int32', (line, at) => [
      best(
        line,
        sign,
        at.filter((j) => gaps.isPresent(line[j])),
      ),
    ]);
  return {
    min: side(min),
    max: side(max),
    ...(indices && { minIndices: where(-1), maxIndices: where(1) }),
  };
}

function findPeaks(x, options) {
  const { window, layout, threshold = -Infinity, limit, plateaus, largest = true } = options;
  const [numbers, everywhere, gaps] = [numbersOf(x), points(x.shape), missing(x, options)];
  const plan = slide(x.shape, { window, layout, padding: 'same' });
  const sign = largest ? 1 : -1;
  const bar = threshold === -Infinity ? threshold : sign * threshold;
  const yieldsTo = (i, j) =>
    gaps.isPresent(numbers[j]) &&
    (numbers[j] === numbers[i]
      ? plateaus === 'first' && j < i
      : !(sign * numbers[j] < sign * numbers[i]));
  const isPeak = (i) =>
    !combine(tapsAt(plan, everywhere[i])).some(
      (tap) => inside(x.shape, tap) && yieldsTo(i, offset(x.shape, tap)),
    );
  const peaks = gaps
    .present(numbers)
    .filter((i) => sign * numbers[i] > bar && isPeak(i))
    .sort((i, j) => sign * ascending(numbers[j], numbers[i]))
    .slice(0, limit);
  return {
    values: { shape: [peaks.length], dtype: x.dtype, numbers: peaks.map((i) => numbers[i]) },
    coordinates: {
      shape: [peaks.length, x.shape.length],
      dtype: 'int32',
      numbers: peaks.flatMap((i) => everywhere[i]),
    },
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
  const [numbers, axes] = [numbersOf(x), spatialAxes(x.shape, 2, layout)];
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
