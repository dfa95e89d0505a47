// What is raced against what. report/sections.js says how each set is shown and judged.
/** @import { Job, Sets } from '../types.js' */
import awkwardJobs from '../jobs/awkward.json' with { type: 'json' };
import coreJobs from '../jobs/core.json' with { type: 'json' };
import ellipseJobs from '../jobs/ellipse.json' with { type: 'json' };
import fusedJobs from '../jobs/fused.json' with { type: 'json' };
import imageJobs from '../jobs/image.json' with { type: 'json' };
import { CALL_SETS } from './call-sets.js';
import { denseSteps } from './geometry.js';
import { SPECIAL_DATA } from './inputs.js';
import { randomLayers } from './layers.js';
import { asJobs, bothModes, comparisons, contests } from './races.js';
import { STATISTIC_SETS } from './statistic-sets.js';

const [CORE, IMAGE, FUSED, AWKWARD, ELLIPSE] = [
  coreJobs,
  imageJobs,
  fusedJobs,
  awkwardJobs,
  ellipseJobs,
].map(asJobs);

export const MODULES = /** @type {const} */ (['relaxed-simd', 'simd', 'scalar']);

/**
 * Each is a file in entrants/. OpenCV comes first, since it decides whether the others enter.
 * @type {Record<string, string>}
 */
export const PEERS = { opencv: 'OpenCV.js', tfjs: 'TF.js', litert: 'LiteRT.js', ort: 'ORT Web' };
/** ONNX Runtime has no resident mode. */
export const PEER_LANES = Object.keys(PEERS).flatMap((peer) =>
  peer === 'ort' ? [peer] : [peer, `${peer}/resident`],
);
/** Starts the name of a lane or an entrant that another build of poolpack runs. */
export const BASELINE = 'baseline ';
const RIVALS = [...PEER_LANES, 'js', 'copy', 'floor'];

const FLOAT_JOBS = CORE.filter(({ dtype }) => dtype === 'float32');
const MAX_JOBS = FLOAT_JOBS.filter(({ operator }) => /^(maxPool|reduceMax)$/.test(operator));
/** @type {(job: Job) => Job} */
const asMinimum = (job) => ({ ...job, operator: job.operator.replace(/([mM])ax/, '$1in') });
const MIN_JOBS = MAX_JOBS.filter(({ name }) => /^(resnet-stem|centernet-nms|rmax)/.test(name)).map(
  (job) => ({ ...asMinimum(job), name: `${job.name}, min` }),
);
const EXTREME_JOBS = [...CORE, ...IMAGE].filter(
  ({ operator }) => /[mM]ax(Pool)?$/.test(operator) && operator !== 'softmax',
);

const IMAGES = asJobs([
  { name: 'heatmap', dtype: 'float32', shape: [1, 1, 480, 640], options: { layout: 'nchw' } },
  { name: 'mask', dtype: 'uint8', shape: [1, 720, 1280, 1], options: { layout: 'nhwc' } },
  { name: 'rgba', dtype: 'uint8', shape: [1, 480, 640, 4], options: { layout: 'nhwc' } },
  { name: 'features', dtype: 'float32', shape: [1, 96, 96, 32], options: { layout: 'nhwc' } },
]);

/** @type {(operator: string, dtype: string, length: number, buckets?: number) => object} */
const shortRow = (operator, dtype, length, buckets = length / 100) => ({
  name: `${operator}, ${length} ${dtype}`,
  operator,
  dtype,
  shape: [length],
  options: operator === 'envelope' ? { buckets } : {},
});

/** An AudioWorklet's block. Below 1,000 elements, poolpack is not held to beat a loop. */
export const AUDIO_BLOCK = asJobs([shortRow('envelope', 'float32', 128, 1)])[0];

const SHORT_ROWS = asJobs([
  ...['reduceMax', 'reduceMin', 'reduceMean', 'argMax', 'argMin', 'envelope'].flatMap((operator) =>
    ['float32', 'uint8'].flatMap((dtype) =>
      [1000, 4000, 30000].map((length) => shortRow(operator, dtype, length)),
    ),
  ),
  AUDIO_BLOCK,
]);

const TINY_POOLS = asJobs([
  {
    name: '2×2 maxPool of 4×4',
    operator: 'maxPool',
    dtype: 'float32',
    shape: [1, 4, 4, 1],
    options: { window: [2, 2], strides: 2, padding: 0, layout: 'nhwc' },
  },
]);

const WINDOW_JOBS = ['maxPool', 'averagePool', 'argMaxPool'].flatMap((operator) =>
  IMAGES.map((job) => ({ ...job, name: `${job.name}, ${operator}`, operator })),
);

/** @type {(names: RegExp) => Job[]} */
const named = (names) => [...CORE, ...IMAGE, ...AWKWARD].filter(({ name }) => names.test(name));

const TYPED_JOBS = named(
  /^(resnet-stem|resnet-stem-nchw|centernet-nms|superpoint-nms|rmax-f32|splade-max)$/,
);
export const OTHER_TYPES = /** @type {const} */ ([
  'uint8',
  'int8',
  'uint16',
  'int16',
  'uint32',
  'int32',
  'bfloat16',
  'float64',
  'uint64',
  'int64',
]);

/** The kinds that data with gaps meets, each with what its users would ignore. */
const GAPPED_JOBS = /** @type {[RegExp, number][]} */ ([
  [/^(superpoint-nms|waveform-441|rmax-f32|llm-argmax|average-5x5-17|token-mean)$/, NaN],
  [/^(stem-40-channels|argmaxpool-planes|depth-blur-51)$/, -9999],
  [/^(mask-erode-5|rgb-third)$/, 0],
]).flatMap(([names, ignore]) =>
  named(names).map((job) => ({
    ...job,
    name: `${job.name}, ${job.operator}`,
    options: { ...job.options, ignore },
  })),
);
export const SHARES = { '0%': 0, '1%': 0.01, '50%': 0.5, '99%': 0.99 };

const RGBA_JOBS = named(/^rgba-(blur-15|halve|shrink-5)$/);

/** In each, the last axis is at least 256 bytes long. */
const VIEWED_JOBS = named(
  /^(resnet-stem|resnet-stem-nchw|superpoint-nms|inception-avg|erode-21|token-mean|yolo-classes|softmax-4-rows|top5-batch)$/,
);

const RECIPES = asJobs([
  {
    name: 'chart-with-gaps',
    operator: 'envelope',
    dtype: 'float64',
    shape: [1e6],
    missing: 0.02,
    options: {
      // The points are unevenly timed, so the columns of the chart hold unequal numbers of them.
      edges: Array.from({ length: 1201 }, (_, i) => Math.round(1e6 * (i / 1200) ** 1.2)),
      indices: true,
      ignore: NaN,
    },
  },
  {
    name: 'raster-overview',
    operator: 'averagePool',
    dtype: 'int16',
    shape: [1, 1, 2048, 2048],
    missing: 0.1,
    options: { window: [4, 4], strides: 4, padding: 0, layout: 'nchw', ignore: -9999 },
  },
  {
    name: 'letterbox-to-colours',
    operator: 'labelMap',
    dtype: 'float32',
    shape: [1, 21, 96, 128],
    view: { steps: denseSteps([1, 21, 128, 128]), offset: 16 * 128 },
    options: {
      size: [480, 640],
      layout: 'nchw',
      labels: Array.from({ length: 21 }, (_, i) => 0xff000000 + i * 0x0b1d07),
    },
  },
  {
    name: 'grow-and-feather',
    operator: 'growAndFeather',
    dtype: 'uint8',
    shape: [1, 720, 1280, 1],
    pattern: 'specks',
    options: {
      window: [15, 15],
      footprint: 'ellipse',
      strides: 1,
      padding: 7,
      layout: 'nhwc',
      feather: [9, 9],
    },
  },
]);

/** @type {(job: Job, size: number) => Job} */
function withWindow(job, size) {
  const options = { ...job.options, window: [size, size], strides: 1, padding: size >> 1 };
  return { ...job, options };
}

/**
 * The job's input as a crop of a tensor that is larger along its last two axes.
 * @type {(job: Job) => Job}
 */
function cropped(job) {
  const steps = denseSteps(
    job.shape.map((size, axis) => (axis < job.shape.length - 2 ? size : size + 7)),
  );
  return { ...job, view: { steps, offset: 3 * steps[steps.length - 2] + 3 } };
}

/** @type {(job: Job) => Record<string, Job>} */
function withGaps(job) {
  const { ignore, ...options } = job.options;
  const forms = Object.entries(SHARES).map(([name, missing]) => [name, { ...job, missing }]);
  return { clean: { ...job, options }, ...Object.fromEntries(forms) };
}

/** @type {(job: Job) => Record<string, Job>} */
function withAlpha(job) {
  const weighted = { ...job, options: { ...job.options, alpha: true } };
  return { plain: job, translucent: weighted, opaque: { ...weighted, opaque: true } };
}

/**
 * Stretches the longest axis, since a batch of ten would hide any cost of size.
 * @type {(job: Job) => Job}
 */
function tenfold(job) {
  const longest = job.shape.indexOf(Math.max(...job.shape));
  return { ...job, shape: job.shape.with(longest, 10 * job.shape[longest]) };
}

/** @type {Sets} */
export const SETS = {
  core: (subject) => contests(CORE, [subject, ...MODULES.flatMap(bothModes), ...RIVALS]),
  image: (subject) => contests(IMAGE, [subject, ...MODULES.flatMap(bothModes), ...RIVALS]),
  fused: (subject) => contests(FUSED, [subject, ...MODULES, ...bothModes(subject), 'js', 'copy']),
  awkward: (subject) => contests(AWKWARD, [subject, ...bothModes(subject), ...RIVALS]),
  random: (subject, layers) => contests(randomLayers(layers), [subject, ...Object.keys(PEERS)]),
  tiny: (subject) => contests(TINY_POOLS, [subject, ...Object.keys(PEERS), 'js']),
  short: (subject) => contests(SHORT_ROWS, [subject, 'js']),
  hosts: () => contests(MAX_JOBS, ['simd/x86', 'simd/arm']),
  windows: (subject) =>
    comparisons(WINDOW_JOBS, subject, (job) => ({
      '5×5': withWindow(job, 5),
      '31×31': withWindow(job, 31),
    })),
  data: (subject) =>
    comparisons(FLOAT_JOBS, subject, (job) =>
      Object.fromEntries(SPECIAL_DATA.map((pattern) => [pattern, { ...job, pattern }])),
    ),
  float16: (subject) =>
    comparisons([...MAX_JOBS, ...MIN_JOBS], subject, (job) => ({
      float32: job,
      float16: { ...job, dtype: 'float16' },
    })),
  minima: (subject) =>
    comparisons(EXTREME_JOBS, subject, (job) => ({ max: job, min: asMinimum(job) })),
  types: (subject) =>
    comparisons(TYPED_JOBS, subject, (job) => ({
      float32: job,
      ...Object.fromEntries(OTHER_TYPES.map((dtype) => [dtype, { ...job, dtype }])),
    })),
  ignore: (subject) => comparisons(GAPPED_JOBS, subject, withGaps),
  alpha: (subject) => comparisons(RGBA_JOBS, subject, withAlpha),
  views: (subject) =>
    comparisons(VIEWED_JOBS, subject, (job) => ({ dense: job, view: cropped(job) })),
  ellipse: (subject) => contests(ELLIPSE, [subject, 'opencv']),
  recipes: (subject) => contests(RECIPES, [subject.split('/')[0], 'js']),
  growth: (subject) =>
    CORE.map((job) => {
      const large = tenfold(job);
      const lanes = [
        { name: '1×', entrant: subject, job },
        { name: '10×', entrant: subject, job: large },
        { name: 'copy 1×', entrant: 'copy', job },
        { name: 'copy 10×', entrant: 'copy', job: large },
      ];
      return { job, lanes };
    }),
  ...CALL_SETS,
  ...STATISTIC_SETS,
};
