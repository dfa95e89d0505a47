// TensorFlow.js on its Wasm backend. It computes in float32 and pools channels-last, so it gets
// every input in that form for free.
/** @import { Entrant, Job, Numbers } from '../../types.js' */
import { getThreadsCount, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import { axisOf, channelsLast } from '../geometry.js';

if (import.meta.url.startsWith('http')) {
  setWasmPaths('/bench/node_modules/@tensorflow/tfjs-backend-wasm/dist/');
}
tf.enableProdMode();

/** @param {number} threads */
export async function start(threads) {
  if (tf.getBackend() !== 'wasm') {
    if (threads > 1) setThreadsCount(threads);
    else tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
    if (!(await tf.setBackend('wasm')))
      throw new Error('TensorFlow.js did not start its Wasm backend.');
  }
  return threads > 1 ? getThreadsCount() : 1;
}

/** @typedef {(x: tf.Tensor) => tf.Tensor[]} Operation */

/** @type {(job: Job) => Operation | undefined} */
function poolingOf({ operator, options: { window, strides, padding, dilations = 1 } }) {
  if (window.length === 3) {
    if (operator !== 'maxPool') return undefined;
    const size = /** @type {[number, number, number]} */ (window);
    return (x) => [tf.maxPool3d(/** @type {tf.Tensor5D} */ (x), size, strides, padding, 'floor')];
  }
  const size = /** @type {[number, number]} */ (window.length === 1 ? [1, ...window] : window);
  const [stepY, padY] = window.length === 1 ? [1, 0] : [strides, padding];
  /** @type {tf.backend_util.ExplicitPadding} */
  const pad = [
    [0, 0],
    [padY, padY],
    [padding, padding],
    [0, 0],
  ];
  const image = (/** @type {tf.Tensor} */ x) => /** @type {tf.Tensor4D} */ (x);
  switch (operator) {
    case 'maxPool':
      return dilations === 1
        ? (x) => [tf.maxPool(image(x), size, [stepY, strides], pad)]
        : (x) => [tf.pool(image(x), size, 'max', padding || 'valid', dilations, strides)];
    case 'averagePool':
      return (x) => [tf.avgPool(image(x), size, [stepY, strides], pad)];
    case 'argMaxPool':
      return (x) => Object.values(tf.maxPoolWithArgmax(image(x), size, strides, padding));
    default:
      return undefined;
  }
}

/** @type {(job: Job) => Operation | undefined} */
function reductionOf(job) {
  const axis = axisOf(job);
  const isLast = axis === job.shape.length - 1;
  /** @type {Record<string, Operation | undefined>} */
  const operations = {
    reduceMax: (x) => [tf.max(x, axis)],
    reduceMin: (x) => [tf.min(x, axis)],
    reduceMean: (x) => [tf.mean(x, axis)],
    argMax: (x) => [tf.argMax(x, axis)],
    softmax: isLast ? (x) => [tf.softmax(x)] : undefined,
    topK: (x) => Object.values(tf.topk(x, job.options.k)),
  };
  return operations[job.operator];
}

/**
 * The job's input as TensorFlow.js takes it, and the way from its outputs back to the job's.
 * @param {Job} job
 * @param {Float32Array} values
 */
function adaptPooling(job, values) {
  const { data, shape, restore: relayout } = channelsLast(job, values);
  const channels = shape[shape.length - 1];
  /** @type {(output: Numbers, n: number) => Numbers} */
  const restore = (output, n) =>
    relayout(n === 1 ? output.map((index) => Math.floor(index / channels)) : output);
  return { data, shape: shape.length === 3 ? shape.toSpliced(1, 0, 1) : shape, restore };
}

/** @type {(resident: boolean) => Entrant} */
const entrant = (resident) => (job, input, _, solve) => {
  const isPooling = job.operator.endsWith('Pool');
  const operation = isPooling ? poolingOf(job) : reductionOf(job);
  if (!operation) return [];
  // Its maxPoolWithArgmax and maxPool3d are wrong for a window with nothing positive, so they get
  // magnitudes.
  const needsMagnitudes = job.operator === 'argMaxPool' || job.options.window?.length === 3;
  const values = needsMagnitudes ? input.values.map(Math.abs) : input.values;
  const expected = needsMagnitudes ? solve({ ...job, dtype: 'float32' }, values) : undefined;
  const { data, shape, restore } = isPooling
    ? adaptPooling(job, values)
    : { data: values, shape: job.shape, restore: (/** @type {Numbers} */ output) => output };

  /** @param {tf.Tensor} tensor */
  const take = (tensor) => {
    const elements = tensor.dataSync();
    tensor.dispose();
    return elements;
  };
  if (resident) {
    const x = tf.tensor(data, shape);
    const run = () => operation(x).forEach((tensor) => tensor.dispose());
    const outputs = () => operation(x).map(take).map(restore);
    return [{ run, outputs, expected, dispose: () => x.dispose() }];
  }
  const run = () => {
    const x = tf.tensor(data, shape);
    const outputs = operation(x).map(take);
    x.dispose();
    return outputs;
  };
  return [{ run, outputs: () => run().map(restore), expected }];
};

export const roundTrip = entrant(false);
export const resident = entrant(true);
