// The sets on statistics, borders and ranks. report/statistics.js judges them.
/** @import { Job, Sets } from '../types.js' */
import { asJobs, bothModes, comparisons, contests, moduleOf, withOptions } from './races.js';

const ROLLING = asJobs(
  Object.entries({ averagePool: {}, stdPool: { ddof: 1 } }).flatMap(([operator, own]) =>
    [20, 1000].map((size) => ({
      name: `rolling ${operator}, ${size}`,
      operator,
      dtype: 'float64',
      shape: [1e6],
      missing: 0.02,
      options: { window: [size], padding: 'causal', minCount: size / 2, ignore: NaN, ...own },
    })),
  ),
);

/** @type {(side: number) => object} */
const centred = (side) => ({ window: [side, side], strides: 1, padding: side >> 1 });

/** @type {(operator: string, dtype: string, side: number, shape?: number[]) => Job} */
const filter = (operator, dtype, side, shape = [720, 1280, 1]) =>
  asJobs([
    {
      name: `${operator} ${side}×${side}, ${dtype}${shape[2] > 1 ? ` ×${shape[2]}` : ''}`,
      operator,
      dtype,
      shape: [1, ...shape],
      options: { ...centred(side), layout: 'nhwc' },
    },
  ])[0];

const BORDERED = [
  filter('maxPool', 'uint8', 5),
  filter('maxPool', 'float32', 3),
  filter('averagePool', 'float32', 5),
  filter('averagePool', 'uint8', 15, [720, 1280, 4]),
  filter('medianPool', 'float32', 3),
];
export const BORDERS = ['edge', 'mirror', 'wrap'];

/**
 * An integer result takes `minCount` only with `ignore`, which has a set of its own.
 * @type {(job: Job) => Record<string, Job>}
 */
const withBorders = (job) => ({
  none: job,
  ...Object.fromEntries(BORDERS.map((border) => [border, withOptions(job, { border })])),
  ...(job.dtype === 'float32' && {
    minCount: withOptions(job, { minCount: job.options.window[0] ** 2 }),
  }),
});

const MEDIAN_TYPES = ['uint8', 'uint16', 'float32'];

/** OpenCV repeats the edge. */
const SMALL_MEDIANS = [3, 5]
  .flatMap((side) => [
    ...MEDIAN_TYPES.map((dtype) => filter('medianPool', dtype, side)),
    filter('medianPool', 'uint8', side, [480, 640, 4]),
  ])
  .map((job) => withOptions(job, { border: 'edge' }));

export const MEDIAN_SIDES = [7, 15, 31, 63, 101];
const LARGE_MEDIANS = MEDIAN_TYPES.map((dtype) => ({
  ...filter('medianPool', dtype, MEDIAN_SIDES[0], [480, 640, 1]),
  name: `large medians, ${dtype}`,
}));

const LABELS = asJobs(
  ['uint8', 'uint16', 'uint32', 'uint64'].flatMap((dtype) =>
    [
      [1024, 1024],
      [64, 128, 128],
    ].map((shape) => ({
      name: `modePool ${shape.map(() => 2).join('×')}, ${dtype}`,
      operator: 'modePool',
      dtype,
      shape,
      pattern: 'labels',
      options: { window: shape.map(() => 2), strides: 2 },
    })),
  ),
);

const MORPHOLOGY = [
  filter('opening', 'uint8', 3),
  filter('opening', 'uint8', 15),
  filter('closing', 'uint8', 5, [720, 1280, 4]),
  filter('closing', 'uint16', 7),
  filter('opening', 'float32', 5),
].map(({ options: { window, layout }, ...job }) => ({ ...job, options: { window, layout } }));

const SAMPLING = asJobs(
  [0.3, 0.7, 1, 1.3, 2, 5, 100].map((temperature) => ({
    name: `topP at ${temperature}`,
    operator: 'topP',
    dtype: 'float32',
    shape: [1, 151936],
    pattern: 'logits',
    options: { p: 0.9, temperature },
  })),
);

/**
 * An operator, and the two calls that a user would make without it.
 * @type {(jobs: Job[], entrants: string[]) => import('../types.js').Race[]}
 */
const againstSteps = (jobs, entrants) =>
  jobs.map((job) => ({
    job,
    lanes: entrants.flatMap((entrant) => [
      { name: entrant, entrant, job },
      { name: `two calls/${entrant}`, entrant, job: { ...job, inSteps: true } },
    ]),
  }));

/** @type {Sets} */
export const STATISTIC_SETS = {
  rolling: (subject) => contests(ROLLING, [subject, ...bothModes(subject), 'js']),
  borders: (subject) => comparisons(BORDERED, subject, withBorders),
  medians: (subject) =>
    contests(SMALL_MEDIANS, [...bothModes(subject), 'opencv', 'opencv/resident']),
  'large-medians': (subject) =>
    comparisons(LARGE_MEDIANS, subject, (job) =>
      Object.fromEntries(MEDIAN_SIDES.map((side) => [side, withOptions(job, centred(side))])),
    ),
  modes: (subject) =>
    comparisons(LABELS, bothModes(subject)[1], (job) => ({
      maxPool: { ...job, operator: 'maxPool' },
      modePool: job,
    })),
  morphology: (subject) => againstSteps(asJobs(MORPHOLOGY), [moduleOf(subject)]),
  sampling: (subject) => againstSteps(SAMPLING, bothModes(subject)),
};
