// Watches and disturbs the workers that poolpack starts in Node, and has calls that they share.
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import threads from 'node:worker_threads';

import { createRandom } from './random.mjs';

/**
 * For the length of a test, each worker first runs `before`, and runs `inTask` as it begins a task.
 * Both are given as text, and see `flags`, which the test shares, and `sleep(ms)`.
 */
export function spyOnWorkers(t, { before = '', inTask = '' } = {}) {
  const [begun, flags] = [1, 4].map((words) => new Int32Array(new SharedArrayBuffer(4 * words)));
  const running = new Set();
  const prelude = `
    const { begun, flags } = require('node:worker_threads').workerData;
    const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    const { get } = WebAssembly.Table.prototype;
    WebAssembly.Table.prototype.get = function (index) {
      Atomics.add(begun, 0, 1);
      ${inTask};
      return get.call(this, index);
    };
    ${before};`;

  const { Worker } = threads;
  threads.Worker = class extends Worker {
    constructor(script, options) {
      super(`{${prelude}}${script}`, { ...options, workerData: { begun, flags } });
      running.add(this);
      this.on('exit', () => running.delete(this));
    }
  };
  syncBuiltinESMExports();
  t.after(() => {
    threads.Worker = Worker;
    syncBuiltinESMExports();
  });

  const tasks = () => Atomics.load(begun, 0);
  return {
    flags,
    running,
    /** How many tasks workers have begun. */
    tasks,
    /** Repeats a call until a worker takes part, which none is bound to. Gives its last result. */
    shared(call) {
      const before = tasks();
      for (const deadline = Date.now() + 20_000; Date.now() < deadline;) {
        const result = call();
        if (tasks() > before) return result;
      }
      throw new Error('no worker took part');
    },
  };
}

export async function eventually(holds) {
  for (const deadline = Date.now() + 30_000; !holds(); await setTimeout(10)) {
    if (Date.now() > deadline) throw new Error(`it never came to ${holds}`);
  }
}

const random = createRandom(23);
const SHAPE = [601, 517];
const floats = Float32Array.from({ length: 601 * 517 }, () => random.unit() * 16 - 8);
const bytes = Uint8Array.from({ length: 4 * floats.length + 1 }, () => random.int(0, 255));

const plane = { data: floats, shape: SHAPE, dtype: 'float32' };
const mask = { data: bytes.subarray(1), shape: [1202, 1034], dtype: 'uint8' };
const same = (size) => ({ window: [size, size], padding: 'same' });

/** `[operator, input, options]` for each operator, on enough elements for several tiles. */
export const LARGE_CALLS = [
  ['maxPool', mask, same(15)],
  ['minPool', plane, same(3)],
  ['averagePool', plane, same(9)],
  ['l2Pool', plane, { window: [2, 2], strides: 2 }],
  ['argMaxPool', plane, { window: [3, 3], strides: 2 }],
  ['argMinPool', mask, { window: [2, 2], strides: 2 }],
  ['adaptiveMaxPool', plane, { outputSize: [100, 77] }],
  ['adaptiveMinPool', mask, { outputSize: [100, 77] }],
  ['adaptiveAveragePool', plane, { outputSize: [100, 77] }],
  ['opening', mask, { window: [5, 5] }],
  ['closing', mask, { window: [5, 5], footprint: 'ellipse' }],
  ['sumPool', plane, same(5)],
  ['variancePool', plane, { ...same(5), ddof: 0 }],
  ['stdPool', plane, { ...same(3), ddof: 1 }],
  ['quantilePool', plane, { ...same(3), q: 0.25 }],
  ['medianPool', mask, same(3)],
  ['modePool', mask, { window: [2, 2], strides: 2 }],
  ['reduceMax', plane, {}],
  ['reduceMin', mask, { axes: 0 }],
  ['reduceMean', plane, { axes: 1 }],
  ['reduceSum', plane, {}],
  ['reduceVariance', plane, { axes: 1, ddof: 0 }],
  ['reduceStd', plane, { ddof: 1 }],
  ['reduceMedian', plane, { axes: 1 }],
  ['reduceQuantile', mask, { axes: 1, q: 0.9 }],
  ['argMax', plane, {}],
  ['argMin', plane, { axis: 0 }],
  ['topK', plane, { k: 5 }],
  ['softmax', plane, {}],
  ['logSoftmax', plane, { axis: 0 }],
  ['envelope', { ...plane, shape: [floats.length] }, { buckets: 999, indices: true }],
  ['findPeaks', plane, { window: [5, 5], limit: 300 }],
  ['labelMap', { ...plane, shape: [11, 601, 47] }, { size: [900, 700], layout: 'nchw' }],
  ['pad', plane, { padding: [3, 4], value: 1 }],
];
