// The sets on the cost of a call and on threads. report/calls.js judges them.
/** @import { Sets } from '../types.js' */
import coreJobs from '../jobs/core.json' with { type: 'json' };
import threadJobs from '../jobs/threads.json' with { type: 'json' };
import { asJobs, bothModes, contests, moduleOf, threadedModes } from './races.js';

/** @type {(operator: string, dtype: string, shape: number[], options?: object) => object} */
const call = (operator, dtype, shape, options = {}) => ({
  name: `${operator}, ${shape.join('×')} ${dtype}`,
  operator,
  dtype,
  shape,
  options,
});

/** What an AudioWorklet does to each block. Neither side makes an array. */
const BLOCKS = asJobs([
  ...['reduceMax', 'reduceMin', 'reduceMean', 'argMax'].map((name) => call(name, 'float32', [128])),
  call('reduceMax', 'int16', [128]),
  call('envelope', 'float32', [128], { buckets: 1 }),
  { ...call('envelope', 'float32', [128], { buckets: 4 }), name: 'envelope, 4×32 float32' },
]).map((job) => ({ ...job, reusesOutputs: true }));

const halving = { window: [2, 2], strides: 2, padding: 0, layout: 'nhwc' };
const sliding = { window: [3, 3], strides: 1, padding: 1, layout: 'nhwc' };

const TINY = asJobs([
  call('reduceMax', 'float32', [16]),
  call('argMax', 'float32', [10]),
  call('reduceMean', 'float32', [4, 8], { axes: 1 }),
  call('softmax', 'float32', [1, 10], { axis: 1 }),
  call('topK', 'float32', [1, 10], { axis: 1, k: 3 }),
  call('envelope', 'float32', [128], { buckets: 4 }),
  call('maxPool', 'float32', [1, 4, 4, 1], halving),
  call('averagePool', 'uint8', [1, 8, 8, 4], sliding),
]);

const SMALL = asJobs([
  call('reduceMax', 'float32', [4000]),
  call('softmax', 'float32', [8, 1000], { axis: 1 }),
  call('maxPool', 'float32', [1, 4, 4, 1], halving),
  call('maxPool', 'float32', [1, 28, 28, 16], halving),
  call('averagePool', 'uint8', [1, 64, 64, 4], sliding),
]);

/** @type {(side: number) => object} */
const square = (side) => ({ window: [side, side], strides: 1, padding: side >> 1, layout: 'nchw' });

const LONG = asJobs([
  ...threadJobs,
  { ...call('medianPool', 'float32', [1, 1, 720, 1280], square(5)), name: 'median-5' },
  { ...call('medianPool', 'uint8', [1, 1, 480, 640], square(15)), name: 'median-15' },
  { ...call('stdPool', 'float32', [1, 1, 720, 1280], { ...square(9), ddof: 1 }), name: 'std-9' },
]);

/** The peers fix their threads as they start, so this set runs alone, and only in a page. */
export const THREADED_PEERS = 'threaded-peers';

/** @type {Sets} */
export const CALL_SETS = {
  prepared: (subject) =>
    contests(BLOCKS, [`${moduleOf(subject)}/prepared`, 'js']).map((race) => ({
      ...race,
      weighsGarbage: true,
    })),
  calls: (subject) => contests(TINY, bothModes(subject)),
  threads: (subject) => contests(LONG, [...bothModes(subject), ...threadedModes(subject), 'copy']),
  unshared: (subject) => contests(SMALL, [bothModes(subject)[1], threadedModes(subject)[1]]),
  [THREADED_PEERS]: (subject) =>
    contests(asJobs(coreJobs), [...threadedModes(subject), 'tfjs', 'tfjs/resident', 'ort']),
};
