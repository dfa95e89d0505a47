// These are fused as poolpack's are: none builds a pooled or resized tensor.
/** @import { Elements } from '../../types.js' */
/** @import { Loop, Loops } from './types.js' */
import { insertRanked } from './common.js';

/**
 * Channels first. Looks at the neighbours only of an element that would make the list.
 * @type {Loop}
 */
function findPeaks({ shape: [, channels, height, width], options: { window, limit } }) {
  const [reachY, reachX] = window.map((size) => size >> 1);

  /** @type {(data: Elements, i: number) => boolean} */
  function isPeak(data, i) {
    const x = i % width;
    const y = ((i - x) / width) % height;
    for (let dy = -Math.min(reachY, y); dy <= Math.min(reachY, height - 1 - y); dy++) {
      for (let dx = -Math.min(reachX, x); dx <= Math.min(reachX, width - 1 - x); dx++) {
        if (data[i + dy * width + dx] > data[i]) return false;
      }
    }
    return true;
  }

  return (data) => {
    const values = new Float32Array(limit).fill(-Infinity);
    const offsets = new Int32Array(limit);
    let cutoff = -Infinity;
    let found = 0;
    for (let i = 0; i < data.length; i++) {
      if (data[i] > cutoff && isPeak(data, i)) {
        insertRanked(values, offsets, data[i], i);
        cutoff = values[limit - 1];
        found++;
      }
    }
    const count = Math.min(found, limit);
    const coordinates = new Int32Array(4 * count);
    for (let n = 0; n < count; n++) {
      const row = Math.floor(offsets[n] / width);
      const plane = Math.floor(row / height);
      coordinates.set(
        [plane / channels, plane % channels, row % height, offsets[n] % width],
        4 * n,
      );
    }
    return [values.subarray(0, count), coordinates];
  };
}

/** @type {(from: number, to: number) => { lows: Int32Array, weights: Float32Array }} */
function bilinearTaps(from, to) {
  const [lows, weights] = [new Int32Array(to), new Float32Array(to)];
  for (let i = 0; i < to; i++) {
    const at = Math.min(Math.max(((i + 0.5) * from) / to - 0.5, 0), from - 1);
    lows[i] = Math.min(Math.floor(at), from - 2);
    weights[i] = at - lows[i];
  }
  return { lows, weights };
}

/**
 * One channels-first image. Each source row is widened once, with its classes interleaved, and
 * serves every output row next to it.
 * @type {Loop}
 */
function labelMap({ shape: [, classes, height, width], options: { size, labels: colours } }) {
  const [rows, columns] = [bilinearTaps(height, size[0]), bilinearTaps(width, size[1])];
  const widened = [0, 1].map(() => new Float32Array(size[1] * classes));

  /** @type {(data: Elements, y: number) => void} */
  function widen(data, y) {
    const output = widened[y & 1];
    for (let x = 0, next = 0; x < size[1]; x++) {
      const weight = columns.weights[x];
      for (let i = y * width + columns.lows[x]; i < data.length; i += height * width) {
        output[next++] = (1 - weight) * data[i] + weight * data[i + 1];
      }
    }
  }

  /** @type {(labels: Int32Array, y: number) => void} */
  function labelRow(labels, y) {
    const [upper, lower] = [widened[rows.lows[y] & 1], widened[(rows.lows[y] + 1) & 1]];
    const weight = rows.weights[y];
    for (let x = 0, i = 0; x < size[1]; x++) {
      let label = 0;
      for (let c = 0, best = -Infinity; c < classes; c++, i++) {
        const score = (1 - weight) * upper[i] + weight * lower[i];
        if (score > best) {
          best = score;
          label = c;
        }
      }
      labels[y * size[1] + x] = colours ? colours[label] : label;
    }
  }

  return (data) => {
    const labels = new Int32Array(size[0] * size[1]);
    for (let y = 0, unread = 0; y < size[0]; y++) {
      for (unread = Math.max(unread, rows.lows[y]); unread <= rows.lows[y] + 1;) {
        widen(data, unread++);
      }
      labelRow(labels, y);
    }
    return [labels];
  };
}

/**
 * One channel.
 * @type {Loop}
 */
function envelope({ options: { buckets }, reusesOutputs }) {
  const makeOutputs = () => [new Float32Array(buckets), new Float32Array(buckets)];
  const kept = reusesOutputs ? makeOutputs() : undefined;
  return (data) => {
    const outputs = kept ?? makeOutputs();
    const minima = outputs[0];
    const maxima = outputs[1];
    for (let bucket = 0; bucket < buckets; bucket++) {
      const start = Math.floor((bucket * data.length) / buckets) | 0;
      const end = Math.floor(((bucket + 1) * data.length) / buckets) | 0;
      let min = data[start];
      let max = min;
      for (let i = start + 1; i < end; i++) {
        const sample = data[i];
        if (sample < min) min = sample;
        if (sample > max) max = sample;
      }
      minima[bucket] = min;
      maxima[bucket] = max;
    }
    return outputs;
  };
}

/** @type {Loops} */
export const LOOPS = { findPeaks: [findPeaks], labelMap: [labelMap], envelope: [envelope] };
