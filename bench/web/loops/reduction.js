// Every loop reads its input in memory order, whichever axis it reduces.
/** @import { Job } from '../../types.js' */
/** @import { Combine, Loop, Loops } from './types.js' */
import { around, axisOf } from '../geometry.js';
import { COMBINERS, insertRanked, newArray } from './common.js';

/** @param {Job} job */
const extentsOf = (job) => around(job.shape, axisOf(job));

/** @type {(combine: Combine, isMean?: boolean) => Loop} */
const reduce = (combine, isMean) => (job) => {
  const { outer, length, inner } = extentsOf(job);

  /** @type {(data: import('../../types.js').Elements, start: number) => number} */
  function reduceRow(data, start) {
    let result = data[start];
    for (let i = start + 1; i < start + length; i++) result = combine(result, data[i]);
    return isMean ? result / length : result;
  }

  if (job.shape.length === 1) {
    // The answer is a number, so the loop is charged for no array.
    const outputs = [new Float64Array(1)];
    return (data) => {
      outputs[0][0] = reduceRow(data, 0);
      return outputs;
    };
  }
  return (data) => {
    const output = newArray(data, outer * inner);
    for (let o = 0; o < outer; o++) {
      if (inner === 1) {
        output[o] = reduceRow(data, o * length);
        continue;
      }
      const [first, last] = [o * inner, (o + 1) * inner];
      let i = first * length;
      for (let lane = first; lane < last; lane++) output[lane] = data[i++];
      for (let row = 1; row < length; row++) {
        for (let lane = first; lane < last; lane++) output[lane] = combine(output[lane], data[i++]);
      }
      if (isMean) for (let lane = first; lane < last; lane++) output[lane] /= length;
    }
    return [output];
  };
};

/** @type {(beats: (a: number, b: number) => boolean) => Loop} */
const bestOfRows = (beats) => (job) => {
  const { outer, length, inner } = extentsOf(job);
  if (inner > 1) return undefined;
  // Where the answer is a number, the loop is charged for no array.
  const kept = job.shape.length === 1 ? new Int32Array(1) : undefined;
  return (data) => {
    const indices = kept ?? new Int32Array(outer);
    for (let o = 0, start = 0; o < outer; o++, start += length) {
      let winner = start;
      let best = data[start];
      for (let i = start + 1; i < start + length; i++) {
        if (beats(data[i], best)) best = data[(winner = i)];
      }
      indices[o] = winner - start;
    }
    return [indices];
  };
};

/** @type {Loop} */
function argMaxOfPlanes(job) {
  const { outer, length, inner } = extentsOf(job);
  if (inner === 1) return undefined;
  const best = new Float32Array(inner);
  return (data) => {
    const indices = new Int32Array(outer * inner);
    for (let first = 0, i = 0; first < indices.length; first += inner) {
      best.fill(-Infinity);
      for (let plane = 0; plane < length; plane++) {
        for (let lane = 0; lane < inner; lane++, i++) {
          if (data[i] > best[lane]) {
            best[lane] = data[i];
            indices[first + lane] = plane;
          }
        }
      }
    }
    return [indices];
  };
}

/**
 * The one exception to memory order: the exponentials cost far more than the strides.
 * @type {Loop}
 */
function softmax(job) {
  const { length, inner } = extentsOf(job);
  const block = length * inner;
  return (data) => {
    const output = new Float32Array(data.length);
    for (let base = 0; base < data.length; base += block) {
      for (let first = base, end = base + block; first < base + inner; first++) {
        let max = -Infinity;
        for (let i = first; i < end; i += inner) if (data[i] > max) max = data[i];
        let sum = 0;
        for (let i = first; i < end; i += inner) sum += output[i] = Math.exp(data[i] - max);
        const scale = 1 / sum;
        for (let i = first; i < end; i += inner) output[i] *= scale;
      }
    }
    return [output];
  };
}

/**
 * Along the last axis. Nearly every element fails one comparison with the k-th best so far.
 * @type {Loop}
 */
function topK(job) {
  const { outer, length } = extentsOf(job);
  const { k } = job.options;
  const [bestValues, bestIndices] = [new Float32Array(k), new Int32Array(k)];
  return (data) => {
    const [values, indices] = [new Float32Array(outer * k), new Int32Array(outer * k)];
    for (let o = 0, start = 0; o < outer; o++, start += length) {
      bestValues.fill(-Infinity);
      let cutoff = -Infinity;
      for (let i = start; i < start + length; i++) {
        if (data[i] > cutoff) {
          insertRanked(bestValues, bestIndices, data[i], i - start);
          cutoff = bestValues[k - 1];
        }
      }
      values.set(bestValues, o * k);
      indices.set(bestIndices, o * k);
    }
    return [values, indices];
  };
}

/** @type {Loops} */
export const LOOPS = {
  reduceMax: COMBINERS.max.map((combine) => reduce(combine)),
  reduceMin: COMBINERS.min.map((combine) => reduce(combine)),
  reduceMean: COMBINERS.sum.map((combine) => reduce(combine, true)),
  argMax: [bestOfRows((a, b) => a > b), argMaxOfPlanes],
  argMin: [bestOfRows((a, b) => a < b)],
  softmax: [softmax],
  topK: [topK],
};
