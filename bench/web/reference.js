// Slow and obvious answers, which every entrant must match before it is timed.
/** @import { Job, Numbers } from '../types.js' */
import { around, axisOf, product, spatialAxes, windowSpan } from './geometry.js';

/** @typedef {(a: number, b: number) => number} Combine */
/** @typedef {(position: number) => { start: number, end: number, step?: number }} Span */
/** @typedef {(job: Job, values: Float32Array) => Numbers[]} Reference */

/** @type {Combine} */
const add = (a, b) => a + b;

/** @param {number} count */
const positions = (count) => new Int32Array(count).map((_, i) => i);

/**
 * Replaces one axis with `size` elements, each the fold of a span of it.
 * @param {Numbers} elements
 * @param {number[]} shape
 * @param {{ axis: number, size: number, span: Span, combine: Combine }} how
 */
function foldSpans(elements, shape, { axis, size, span, combine }) {
  const data = elements instanceof Float64Array ? elements : new Float64Array(elements);
  const { outer, length, inner } = around(shape, axis);
  const result = new Float64Array(outer * size * inner);
  const spans = Array.from({ length: size }, (_, position) => span(position));
  let next = 0;
  for (let o = 0; o < outer; o++) {
    for (const { start, end, step = 1 } of spans) {
      for (let lane = o * length * inner, last = lane + inner; lane < last; lane++) {
        let folded = data[lane + start * inner];
        for (let t = start + step; t < end; t += step) {
          folded = combine(folded, data[lane + t * inner]);
        }
        result[next++] = folded;
      }
    }
  }
  return result;
}

/** @type {(job: Job, data: Numbers, combine: Combine) => Numbers} */
function foldAxis(job, data, combine) {
  const axis = axisOf(job);
  const span = () => ({ start: 0, end: job.shape[axis] });
  return foldSpans(data, job.shape, { axis, size: 1, span, combine });
}

/**
 * Folds the innermost axis first, so that taps meet in row-major order.
 * @type {(job: Job, data: Numbers, combine: Combine) => Numbers}
 */
function foldWindows(job, data, combine) {
  const shape = [...job.shape];
  for (const spatial of spatialAxes(job).reverse()) {
    const { axis, pooled: size } = spatial;
    data = foldSpans(data, shape, { axis, size, span: (i) => windowSpan(spatial, i), combine });
    shape[axis] = size;
  }
  return data;
}

/** @type {(a: number, b: number) => boolean} */
const outranks = (a, b) => a > b || (Number.isNaN(a) && !Number.isNaN(b));

/** @type {(values: Float32Array) => Combine} */
const firstBest = (values) => (a, b) => (outranks(values[b], values[a]) ? b : a);

/** @type {(values: Float32Array) => Combine} */
const bestFirst = (values) => (a, b) =>
  Number(outranks(values[b], values[a])) - Number(outranks(values[a], values[b])) || a - b;

/** @type {(values: Float32Array, from: ArrayLike<number>) => Float32Array} */
const gather = (values, from) => Float32Array.from(new Float64Array(from).map((i) => values[i]));

/** @param {Float32Array} values */
const negated = (values) => values.map((x) => -x);

/**
 * For one channels-last image and a centred window. Each row of the ellipse is a run, so the maxima
 * of runs are widened step by step, and serve the rows of their width.
 * @type {Reference}
 */
function dilateByEllipse({ shape: [, height, width, channels], options: { window } }, values) {
  const [reachY, reachX] = window.map((size) => size >> 1);
  const line = width * channels;
  const runs = values.slice();
  const result = values.slice();
  for (let reach = 0; reach <= reachX; reach++) {
    for (let i = 0, shift = reach * channels; i < runs.length; i++) {
      if (i % line >= shift) runs[i] = Math.max(runs[i], values[i - shift]);
      if ((i % line) + shift < line) runs[i] = Math.max(runs[i], values[i + shift]);
    }
    for (let dy = -reachY; dy <= reachY; dy++) {
      if (Math.round(reachX * Math.sqrt(1 - (dy / reachY) ** 2)) !== reach) continue;
      const end = Math.min(height, height - dy) * line;
      for (let i = Math.max(0, -dy) * line; i < end; i++) {
        result[i] = Math.max(result[i], runs[i + dy * line]);
      }
    }
  }
  return [result];
}

/** @type {Reference} */
function growAndFeather(job, values) {
  const { feather: window } = job.options;
  const options = { ...job.options, window, padding: window[0] >> 1 };
  return averagePool({ ...job, options }, new Float32Array(dilateByEllipse(job, values)[0]));
}

/** @type {Reference} */
function averagePool(job, values) {
  if (job.options.alpha) return averageWithAlpha(job, values);
  const counts = foldWindows(job, new Float64Array(values.length).fill(1), add);
  return [foldWindows(job, values, add).map((sum, i) => sum / counts[i])];
}

/** @type {Reference} */
function averageWithAlpha(job, values) {
  const plain = { ...job, options: { ...job.options, alpha: false } };
  const premultiplied = values.map((x, i) => (i % 4 === 3 ? x : x * values[i | 3]));
  const [means] = averagePool(plain, premultiplied);
  return [means.map((mean, i) => (i % 4 === 3 || mean === 0 ? mean : mean / means[i | 3]))];
}

/** @type {Reference} */
function argMaxPool(job, values) {
  const winners = foldWindows(job, positions(values.length), firstBest(values));
  const plane = product(spatialAxes(job).map(({ size }) => size));
  const step = job.options.layout === 'nhwc' ? job.shape[job.shape.length - 1] : 1;
  return [gather(values, winners), winners.map((i) => Math.floor(i / step) % plane)];
}

/** @type {Reference} */
function argMax(job, values) {
  const { length, inner } = around(job.shape, axisOf(job));
  const winners = foldAxis(job, positions(values.length), firstBest(values));
  return [winners.map((i) => Math.floor(i / inner) % length)];
}

/** @type {Reference} */
function softmax(job, values) {
  const { length, inner } = around(job.shape, axisOf(job));
  const lane = (/** @type {number} */ i) => Math.floor(i / inner / length) * inner + (i % inner);
  const maxima = foldAxis(job, values, Math.max);
  const powers = new Float64Array(values).map((x, i) => Math.exp(x - maxima[lane(i)]));
  const sums = foldAxis(job, powers, add);
  return [powers.map((power, i) => power / sums[lane(i)])];
}

/**
 * Along the last axis.
 * @type {Reference}
 */
function topK({ shape, options }, values) {
  const length = shape[shape.length - 1];
  const all = positions(values.length);
  const winners = [];
  for (let start = 0; start < all.length; start += length) {
    const row = all.subarray(start, start + length).sort(bestFirst(values));
    winners.push(...row.subarray(0, options.k));
  }
  return [gather(values, winners), Int32Array.from(winners, (i) => i % length)];
}

/**
 * With `indices`, for one axis. It has at least as many elements as buckets.
 * @type {Reference}
 */
function envelope(job, values) {
  const { edges, buckets: size = edges.length - 1, indices } = job.options;
  const axis = axisOf(job);
  /** @type {Span} */
  const span = (i) => ({
    start: edges?.[i] ?? Math.floor((i * job.shape[axis]) / size),
    end: edges?.[i + 1] ?? Math.floor(((i + 1) * job.shape[axis]) / size),
  });
  /** @type {(data: Numbers, combine: Combine) => Numbers} */
  const fold = (data, combine) => foldSpans(data, job.shape, { axis, size, span, combine });
  const extremes = [fold(values, Math.min), fold(values, Math.max)];
  if (!indices) return extremes;
  const winners = [negated(values), values].map((x) => fold(positions(x.length), firstBest(x)));
  return [...extremes, ...winners];
}

/**
 * For square windows.
 * @type {Reference}
 */
function findPeaks(job, values) {
  const options = { ...job.options, strides: 1, padding: job.options.window[0] >> 1 };
  const maxima = foldWindows({ ...job, options }, values, Math.max);
  const peaks = positions(values.length)
    .filter((i) => values[i] > -Infinity && values[i] === maxima[i])
    .sort(bestFirst(values))
    .subarray(0, options.limit);
  const coordinates = [...peaks].flatMap((i) =>
    job.shape.map((size, axis) => Math.floor(i / around(job.shape, axis).inner) % size),
  );
  return [gather(values, peaks), Int32Array.from(coordinates)];
}

/**
 * For one channels-first image of finite scores.
 * @type {Reference}
 */
function labelMap(
  { shape: [, classes, height, width], options: { size, labels: colours } },
  values,
) {
  const { fround } = Math;
  /** @type {(a: number, b: number, weight: number) => number} */
  const mix = (a, b, weight) => fround(fround(fround(1 - weight) * a) + fround(weight * b));
  const [rows, columns] = [height, width].map((from, axis) =>
    Array.from({ length: size[axis] }, (_, i) => {
      const at = Math.min(Math.max(((i + 0.5) * from) / size[axis] - 0.5, 0), from - 1);
      return { low: Math.floor(at), high: Math.ceil(at), weight: fround(at % 1) };
    }),
  );
  const labels = positions(product(size)).map((pixel) => {
    const [y, x] = [rows[Math.floor(pixel / size[1])], columns[pixel % size[1]]];
    let label = 0;
    for (let c = 0, best = -Infinity; c < classes; c++) {
      const [upper, lower] = [(c * height + y.low) * width, (c * height + y.high) * width];
      const above = mix(values[upper + x.low], values[upper + x.high], x.weight);
      const below = mix(values[lower + x.low], values[lower + x.high], x.weight);
      const score = mix(above, below, y.weight);
      if (score > best) [best, label] = [score, c];
    }
    return colours?.[label] ?? label;
  });
  return [labels];
}

/** @type {Record<string, Reference>} */
export const REFERENCE = {
  maxPool: (job, values) =>
    job.options.footprint ? dilateByEllipse(job, values) : [foldWindows(job, values, Math.max)],
  minPool: (job, values) => [foldWindows(job, values, Math.min)],
  reduceMax: (job, values) => [foldAxis(job, values, Math.max)],
  reduceMin: (job, values) => [foldAxis(job, values, Math.min)],
  reduceMean: (job, values) => [
    foldAxis(job, values, add).map((sum) => sum / job.shape[axisOf(job)]),
  ],
  averagePool,
  argMaxPool,
  argMax,
  argMin: (job, values) => argMax(job, negated(values)),
  softmax,
  topK,
  envelope,
  findPeaks,
  labelMap,
  growAndFeather,
};
