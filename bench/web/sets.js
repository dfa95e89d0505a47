// What is raced against what. report/sections.js says how each set is shown and judged.
/** @import { Job, Race } from '../types.js' */
import awkwardJobs from '../jobs/awkward.json' with { type: 'json' };
import coreJobs from '../jobs/core.json' with { type: 'json' };
import fusedJobs from '../jobs/fused.json' with { type: 'json' };
import { PATTERNS } from './inputs.js';

/** A job's options are those of one operator, which `JobOptions` cannot say. */
const asJobs = (/** @type {object[]} */ jobs) => /** @type {Job[]} */ (jobs);
const [CORE, FUSED, AWKWARD] = [coreJobs, fusedJobs, awkwardJobs].map(asJobs);

export const MODULES = /** @type {const} */ (['relaxed-simd', 'simd', 'scalar']);
const RIVALS = ['baseline', 'tfjs', 'tfjs/resident', 'ort', 'js', 'copy'];

const FLOAT_JOBS = CORE.filter(({ dtype }) => dtype === 'float32');
const MAX_JOBS = FLOAT_JOBS.filter(({ operator }) => /^(maxPool|reduceMax)$/.test(operator));
const MIN_JOBS = MAX_JOBS.filter(({ name }) => /^(resnet-stem|centernet-nms|rmax)/.test(name)).map(
  (job) => ({
    ...job,
    name: `${job.name}, min`,
    operator: job.operator.replace(/([mM])ax/, '$1in'),
  }),
);

const IMAGES = asJobs([
  { name: 'heatmap', dtype: 'float32', shape: [1, 1, 480, 640], options: { layout: 'nchw' } },
  { name: 'mask', dtype: 'uint8', shape: [1, 720, 1280, 1], options: { layout: 'nhwc' } },
  { name: 'rgba', dtype: 'uint8', shape: [1, 480, 640, 4], options: { layout: 'nhwc' } },
  { name: 'features', dtype: 'float32', shape: [1, 96, 96, 32], options: { layout: 'nhwc' } },
]);

const SHORT_ROWS = asJobs(
  ['float32', 'uint8'].flatMap((dtype) =>
    [1000, 4000, 30000].map((length) => {
      const name = `reduceMax, ${length} ${dtype}`;
      return { name, operator: 'reduceMax', dtype, shape: [length], options: {} };
    }),
  ),
);

const TINY_POOLS = asJobs([
  {
    name: '2×2 maxPool of 4×4',
    operator: 'maxPool',
    dtype: 'float32',
    shape: [1, 4, 4, 1],
    options: { window: [2, 2], strides: 2, padding: 0, layout: 'nhwc' },
  },
]);

/** @type {(job: Job, size: number) => Job} */
function withWindow(job, size) {
  const options = { ...job.options, window: [size, size], strides: 1, padding: size >> 1 };
  return { ...job, operator: 'maxPool', options };
}

/**
 * Stretches the longest axis, since a batch of ten would hide any cost of size.
 * @type {(job: Job) => Job}
 */
function tenfold(job) {
  const longest = job.shape.indexOf(Math.max(...job.shape));
  return { ...job, shape: job.shape.with(longest, 10 * job.shape[longest]) };
}

/**
 * Several entrants on each job.
 * @type {(jobs: Job[], entrants: string[]) => Race[]}
 */
const contests = (jobs, entrants) =>
  jobs.map((job) => ({
    job,
    lanes: [...new Set(entrants)].map((entrant) => ({ name: entrant, entrant, job })),
  }));

/**
 * One entrant on several forms of each job.
 * @type {(jobs: Job[], entrant: string, forms: (job: Job) => Record<string, Job>) => Race[]}
 */
const comparisons = (jobs, entrant, forms) =>
  jobs.map((job) => ({
    job,
    lanes: Object.entries(forms(job)).map(([name, form]) => ({ name, entrant, job: form })),
  }));

/** @param {string} entrant */
const bothModes = (entrant) => [entrant.split('/')[0], `${entrant.split('/')[0]}/resident`];

/**
 * Each takes the entrant that stands for poolpack.
 * @type {Record<string, (subject: string) => Race[]>}
 */
export const SETS = {
  core: (subject) => contests(CORE, [subject, ...MODULES.flatMap(bothModes), ...RIVALS]),
  fused: (subject) => contests(FUSED, [subject, ...MODULES, 'baseline', 'js', 'copy']),
  awkward: (subject) => contests(AWKWARD, [subject, ...bothModes(subject), ...RIVALS]),
  tiny: (subject) => contests(TINY_POOLS, [subject, 'baseline', 'tfjs', 'ort', 'js']),
  short: (subject) => contests(SHORT_ROWS, [subject, 'baseline', 'js']),
  hosts: () => contests(MAX_JOBS, ['simd/x86', 'simd/arm']),
  windows: (subject) =>
    comparisons(IMAGES, subject, (job) => ({
      '5×5': withWindow(job, 5),
      '31×31': withWindow(job, 31),
    })),
  data: (subject) =>
    comparisons(FLOAT_JOBS, subject, (job) =>
      Object.fromEntries(Object.keys(PATTERNS).map((pattern) => [pattern, { ...job, pattern }])),
    ),
  float16: (subject) =>
    comparisons([...MAX_JOBS, ...MIN_JOBS], subject, (job) => ({
      float32: job,
      float16: { ...job, dtype: 'float16' },
    })),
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
};
