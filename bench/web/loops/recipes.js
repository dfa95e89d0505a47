// What a user would write for each recipe, knowing the data.
/** @import { Loop, Loops } from './types.js' */
import { runningMean } from './pooling.js';

/**
 * One series with NaN in its gaps, which fail both comparisons at no cost.
 * @type {Loop}
 */
function chart({ options }) {
  const edges = Int32Array.from(options.edges);
  const buckets = edges.length - 1;
  return (data) => {
    const [minima, maxima] = [new Float64Array(buckets), new Float64Array(buckets)];
    const [lows, highs] = [new Int32Array(buckets), new Int32Array(buckets)];
    for (let bucket = 0; bucket < buckets; bucket++) {
      let min = Infinity;
      let max = -Infinity;
      let low = -1;
      let high = -1;
      for (let i = edges[bucket], end = edges[bucket + 1]; i < end; i++) {
        const point = data[i];
        if (point < min) min = data[(low = i)];
        if (point > max) max = data[(high = i)];
      }
      minima[bucket] = low < 0 ? NaN : min;
      maxima[bucket] = high < 0 ? NaN : max;
      lows[bucket] = low;
      highs[bucket] = high;
    }
    return [minima, maxima, lows, highs];
  };
}

/**
 * Square blocks that tile one plane of int16.
 * @type {Loop}
 */
function overview({ shape: [, , height, width], options: { strides: side, ignore = 0 } }) {
  return (data) => {
    const output = new Int16Array(data.length / side ** 2);
    for (let y = 0, next = 0; y < height; y += side) {
      for (let corner = y * width; corner < (y + 1) * width; corner += side) {
        let sum = 0;
        let count = 0;
        for (let row = corner; row < corner + side * width; row += width) {
          for (let i = row; i < row + side; i++) {
            const counts = Number(data[i] !== ignore);
            sum += data[i] & -counts;
            count += counts;
          }
        }
        let mean = Math.round(sum / count);
        if (mean === ignore) mean += sum < ignore * count ? -1 : 1;
        output[next++] = count > 0 ? mean : ignore;
      }
    }
    return [output];
  };
}

/**
 * A mask of 0 and 255. Only a run of set pixels costs anything to grow: it is stamped on the rows
 * around it, widened by the disc's reach there.
 * @type {Loop}
 */
function growAndFeather(job) {
  const [, height, width] = job.shape;
  const { window, feather } = job.options;
  const radius = window[0] >> 1;
  const reaches = Int32Array.from({ length: window[0] }, (_, i) =>
    Math.round(Math.sqrt(radius ** 2 - (i - radius) ** 2)),
  );
  const options = { ...job.options, window: feather, padding: feather[0] >> 1 };
  const blur = runningMean({ ...job, options });
  const grown = new Uint8Array(height * width);

  /** @type {(y: number, start: number, end: number) => void} */
  function stamp(y, start, end) {
    for (let row = Math.max(0, y - radius); row <= Math.min(height - 1, y + radius); row++) {
      const reach = reaches[row - y + radius];
      const last = row * width + Math.min(width, end + reach);
      for (let i = row * width + Math.max(0, start - reach); i < last; i++) grown[i] = 255;
    }
  }

  return (
    blur &&
    ((data) => {
      grown.fill(0);
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          if (data[y * width + x] === 0) continue;
          const start = x;
          while (x < width && data[y * width + x] > 0) x++;
          stamp(y, start, x);
        }
      }
      return blur(grown);
    })
  );
}

/** @type {Loops} */
export const LOOPS = {
  envelope: [chart],
  averagePool: [overview],
  growAndFeather: [growAndFeather],
};
