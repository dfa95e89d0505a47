/** @import { Elements, Job } from '../../types.js' */
/** @import { Combine, Loop, Loops } from './types.js' */
import { around, pooledShape, product, spatialAxes, windowSpan } from '../geometry.js';
import { COMBINERS, newArray } from './common.js';

/**
 * Each window's bounds as element offsets, clipped once so that the loops test for no padding.
 * @param {import('../geometry.js').SpatialAxis} axis
 * @param {number} pitch the elements from one position to the next
 */
function clippedWindows(axis, pitch) {
  const spans = Array.from({ length: axis.pooled }, (_, i) => windowSpan(axis, i));
  return {
    starts: Int32Array.from(spans, ({ start }) => start * pitch),
    ends: Int32Array.from(spans, ({ end }) => end * pitch),
    shares: Float64Array.from(spans, ({ start, end, step }) => 1 / Math.ceil((end - start) / step)),
    step: axis.dilation * pitch,
  };
}

/**
 * A two-dimensional job as images of interleaved channels; a plane is an image of one channel.
 * @param {Job} job
 */
function imagesOf(job) {
  const [y, x] = spatialAxes(job);
  const channels = around(job.shape, x.axis).inner;
  return {
    channels,
    imageSize: y.size * x.size * channels,
    rows: clippedWindows(y, x.size * channels),
    columns: clippedWindows(x, channels),
    outputSize: product(pooledShape(job)),
  };
}

/**
 * Visits every tap of every window: the best way for small ones.
 * @type {(combine: Combine, isMean?: boolean) => Loop}
 */
const direct = (combine, isMean) => (job) => {
  if (job.options.window.length !== 2 || product(job.options.window) > 49) return undefined;
  const { channels, imageSize, rows, columns, outputSize } = imagesOf(job);
  const [rowStep, columnStep] = [rows.step, columns.step];
  return (data) => {
    const output = isMean ? new Float32Array(outputSize) : newArray(data, outputSize);
    let next = 0;
    for (let image = 0; image < data.length; image += imageSize) {
      for (let y = 0; y < rows.starts.length; y++) {
        const top = image + rows.starts[y];
        const bottom = image + rows.ends[y];
        for (let x = 0; x < columns.starts.length; x++) {
          const left = columns.starts[x];
          const width = columns.ends[x] - left;
          const share = rows.shares[y] * columns.shares[x];
          for (let c = left; c < left + channels; c++) {
            let result = isMean ? 0 : data[top + c];
            for (let row = top; row < bottom; row += rowStep) {
              for (let i = row + c, end = i + width; i < end; i += columnStep) {
                result = combine(result, data[i]);
              }
            }
            output[next++] = isMean ? result * share : result;
          }
        }
      }
    }
    return [output];
  };
};

/** @param {Job} job */
const slides = ({ options }) => options.window.length === 2 && options.strides === 1;

/**
 * A centred box blur by running sums: of each column, then along the row of those.
 * @type {Loop}
 */
export function runningMean(job) {
  if (!slides(job) || job.options.dilations) return undefined;
  const { channels, imageSize, rows, columns, outputSize } = imagesOf(job);
  const line = rows.step;
  const isFloat = job.dtype.startsWith('float');
  const sums = isFloat ? new Float64Array(line) : new Int32Array(line);

  /** @type {(output: Elements, first: number, rowShare: number) => void} */
  function slideAlongRow(output, first, rowShare) {
    const { starts, ends, shares } = columns;
    for (let c = 0; c < channels; c++) {
      let [sum, left, right] = [0, c, c];
      for (let x = 0, next = first + c; x < starts.length; x++, next += channels) {
        for (; right < ends[x]; right += channels) sum += sums[right];
        for (; left < starts[x]; left += channels) sum -= sums[left];
        const mean = sum * rowShare * shares[x];
        output[next] = isFloat ? mean : Math.floor(mean + 0.5);
      }
    }
  }

  return (data) => {
    const output = newArray(data, outputSize);
    for (let image = 0, next = 0; image < data.length; image += imageSize) {
      sums.fill(0);
      for (let y = 0, top = image, bottom = image; y < rows.starts.length; y++) {
        for (; bottom < image + rows.ends[y]; bottom += line) {
          for (let i = 0; i < line; i++) sums[i] += data[bottom + i];
        }
        for (; top < image + rows.starts[y]; top += line) {
          for (let i = 0; i < line; i++) sums[i] -= data[top + i];
        }
        slideAlongRow(output, next, rows.shares[y]);
        next += columns.starts.length * channels;
      }
    }
    return [output];
  };
}

/**
 * Pools one axis at a time, so that a k×k window costs 2k taps.
 * @type {(combine: Combine, isMean?: boolean) => Loop}
 */
const separable = (combine, isMean) => (job) => {
  if (isMean && slides(job) && product(job.options.window) > 49) return undefined;
  const shape = [...job.shape];
  const passes = spatialAxes(job).map((spatial) => {
    const { inner } = around(shape, spatial.axis);
    shape[spatial.axis] = spatial.pooled;
    const block = spatial.size * inner;
    return { ...clippedWindows(spatial, inner), inner, block, outputSize: product(shape) };
  });

  /** @type {(input: Elements, output: Elements, pass: (typeof passes)[number]) => void} */
  function poolAxis(input, output, { starts, ends, shares, step, inner, block }) {
    let next = 0;
    for (let base = 0; base < input.length; base += block) {
      for (let p = 0; p < starts.length; p++) {
        const first = base + starts[p];
        const width = ends[p] - starts[p];
        for (let lane = first; lane < first + inner; lane++) {
          let result = input[lane];
          for (let i = lane + step; i < lane + width; i += step) result = combine(result, input[i]);
          output[next++] = isMean ? result * shares[p] : result;
        }
      }
    }
  }

  /** @type {Elements[]} */
  const scratch = [];
  return (data) => {
    for (const [n, pass] of passes.entries()) {
      const output =
        scratch[n] ??
        (isMean ? new Float32Array(pass.outputSize) : newArray(data, pass.outputSize));
      if (n < passes.length - 1) scratch[n] = output;
      poolAxis(data, output, pass);
      data = output;
    }
    return [data];
  };
};

/** @type {Loop} */
function argMaxPool(job) {
  const { channels, imageSize, rows, columns, outputSize } = imagesOf(job);
  return (data) => {
    const values = newArray(data, outputSize);
    const indices = new Int32Array(outputSize);
    let next = 0;
    for (let image = 0; image < data.length; image += imageSize) {
      for (let y = 0; y < rows.starts.length; y++) {
        for (let x = 0; x < columns.starts.length; x++) {
          const first = image + rows.starts[y] + columns.starts[x];
          const height = rows.ends[y] - rows.starts[y];
          const width = columns.ends[x] - columns.starts[x];
          for (let corner = first; corner < first + channels; corner++) {
            let winner = corner;
            let best = data[corner];
            for (let row = corner; row < corner + height; row += rows.step) {
              for (let i = row; i < row + width; i += columns.step) {
                if (data[i] > best) best = data[(winner = i)];
              }
            }
            values[next] = best;
            indices[next++] = ((winner - image) / channels) | 0;
          }
        }
      }
    }
    return [values, indices];
  };
}

/** @type {(combiners: Combine[], isMean?: boolean) => Loop[]} */
const bothWays = (combiners, isMean) =>
  combiners.flatMap((combine) => [direct(combine, isMean), separable(combine, isMean)]);

/** @type {Loops} */
export const LOOPS = {
  maxPool: bothWays(COMBINERS.max),
  minPool: bothWays(COMBINERS.min),
  averagePool: [runningMean, ...bothWays(COMBINERS.sum, true)],
  argMaxPool: [argMaxPool],
};
