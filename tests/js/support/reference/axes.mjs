import {
  build,
  elementsOf,
  offset,
  offsetsOf,
  pointAt,
  range,
  reader,
  remembered,
  sum,
} from './grid.mjs';
import {
  ascending,
  best,
  bounded,
  BUCKET_MEAN,
  folder,
  MAX,
  MEAN,
  MIN,
  missing,
  QUANTILE,
  RMS,
  STD,
  SUM,
  VARIANCE,
} from './statistics.mjs';

const fromEnd = (axis, shape) => (axis < 0 ? axis + shape.length : axis);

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
  (statistic) =>
  (x, options = {}) => {
    const { axes, keepDims, mask } = options;
    const { type, foldAt } = folder(x, options, statistic);
    const flags = mask?.data ?? mask;
    const counts = (at) => !mask || Number(flags[Math.floor((at * flags.length) / x.data.length)]);
    return collapse(x, axes, keepDims, type, (box) =>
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

function logSoftmax(numbers, temperature = 1) {
  const line = numbers.map((v) => v / temperature);
  const [top] = MAX.fold(line, {});
  const logTotal = Math.log(sum(line.map((v) => Math.exp(v - top))));
  return line.map((v) => v - top - logTotal);
}

function topP(x, { p, k, temperature, ignore }) {
  const row = Array.from(elementsOf(x));
  const order = missing(x, { ignore })
    .present(row)
    .sort((i, j) => ascending(row[j], row[i]))
    .slice(0, k);
  const logarithms = logSoftmax(
    order.map((i) => row[i]),
    temperature,
  );
  let count = 0;
  for (let total = 0; logarithms[count] > -Infinity && (total < p || p === 1); count++) {
    total += Math.exp(logarithms[count]);
  }
  const chance = ([n]) =>
    bounded(Math.exp(logarithms[n]), 3.3e-5 * Math.exp(logarithms[n]), 'float32');
  return {
    values: build([count], 'float32', chance),
    indices: build([count], 'int32', ([n]) => [order[n]]),
  };
}

const normalise =
  (finish) =>
  (x, { axis = -1, resultType = x.dtype, temperature } = {}) => {
    const logarithms = alongAxis(x, axis, (line) => logSoftmax(line, temperature));
    return build(x.shape, resultType, (point) => {
      const [exact, bound] = finish(logarithms(point)[point.at(axis)]);
      return bounded(exact, temperature ? 3 * bound : bound, resultType);
    });
  };

function envelope(x, { buckets, bucketSize, edges, axis = -1, indices, statistics = [], ignore }) {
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
  const numbers = elementsOf(x);
  const perBucket = (dtype, element) =>
    build(x.shape.with(axis, count), dtype, (point) => {
      const at = members(point.at(axis));
      return element(offsetsOf(x.shape, point.map((c) => [c]).with(axis, at)), at);
    });
  function folded(statistic) {
    const { type, foldAt } = folder(x, { ignore }, statistic);
    return perBucket(type, (offsets) => foldAt(offsets));
  }
  const integers = (element) =>
    perBucket('int32', (offsets, at) => [
      element(
        offsets.map((i) => numbers[i]),
        at,
      ),
    ]);
  const where = (sign) => integers((seen, at) => at[best(seen, sign, gaps.present(seen))] ?? -1);
  return {
    min: folded(MIN),
    max: folded(MAX),
    ...(indices && { minIndices: where(-1), maxIndices: where(1) }),
    ...(statistics.includes('mean') && { mean: folded(BUCKET_MEAN) }),
    ...(statistics.includes('rms') && { rms: folded(RMS) }),
    ...(statistics.includes('count') && { count: integers((seen) => gaps.present(seen).length) }),
  };
}

export const ALONG_AXES = {
  reduceMax: reduce(MAX),
  reduceMin: reduce(MIN),
  reduceMean: reduce(MEAN),
  reduceSum: reduce(SUM),
  reduceVariance: reduce(VARIANCE),
  reduceStd: reduce(STD),
  reduceMedian: reduce(QUANTILE),
  reduceQuantile: reduce(QUANTILE),
  argMax: argReduce(1),
  argMin: argReduce(-1),
  topK,
  topP,
  softmax: normalise((log) => [Math.exp(log), 1.1e-5 * Math.exp(log)]),
  logSoftmax: normalise((log) => [log, 1.1e-5 * (Math.abs(log) + 1)]),
  envelope,
};
