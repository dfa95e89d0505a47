// How each set of web/sets.js is shown, and the targets that it is held to.
/** @import { Row } from '../types.js' */
/** @import { Layout, Verdict } from './format.js' */
/** @import { Ratio, SectionOf } from './layouts.js' */
import { SPECIAL_DATA } from '../web/inputs.js';
import { moduleOf } from '../web/races.js';
import {
  AUDIO_BLOCK,
  BASELINE,
  MODULES,
  PEER_LANES,
  PEERS,
  SHARES,
  OTHER_TYPES,
} from '../web/sets.js';
import { CALL_SECTIONS } from './calls.js';
import { figuresOf, judgeEach, judgeMean, ratio, timeOf } from './format.js';
import { lead, named, overBase } from './layouts.js';
import { STATISTIC_SECTIONS } from './statistics.js';

/**
 * A round trip over the floor plus the resident time.
 * @type {(module: string) => Ratio}
 */
const overhead = (module) => (row) =>
  timeOf(row, module) / (timeOf(row, 'floor') + timeOf(row, `${module}/resident`));

/** @type {(rows: Row[], subject: string) => Verdict[]} */
export function judgeOverhead(rows, subject) {
  const figures = figuresOf(rows, overhead(moduleOf(subject)));
  return judgeMean('Round trip over floor plus resident', figures, 1.1, '≤');
}

/** @type {(what: string, rows: Row[], subject: string) => Verdict[]} */
const judgeLoop = (what, rows, subject) =>
  judgeEach(`${what}, over the JS loop`, figuresOf(rows, ratio('js', subject)), '≥', 1);

/** @type {(subject: string) => Layout} */
function contest(subject) {
  const module = moduleOf(subject);
  /** @type {Layout['ratios']} */
  const plainSimd = [
    ['simd lead', lead('simd')],
    ['simd resident lead', lead('simd/resident')],
  ];
  const ours = [...MODULES, subject, ...MODULES.map((name) => `${name}/resident`)];
  return {
    times: named([
      ...ours,
      BASELINE + module,
      `${BASELINE}${module}/resident`,
      ...PEER_LANES,
      'js',
      'copy',
      'floor',
    ]),
    peers: PEERS,
    ratios: [
      ['lead', lead(module)],
      ['resident lead', lead(`${module}/resident`)],
      ...(module === 'simd' ? [] : plainSimd),
      ['over floor + resident', overhead(module)],
      ['over JS loop', ratio('js', subject)],
      ['over baseline', ratio(BASELINE + module, module)],
      ['resident over baseline', ratio(`${BASELINE}${module}/resident`, `${module}/resident`)],
      ['relaxed over simd', ratio('simd', 'relaxed-simd')],
    ],
  };
}

/**
 * A set of the headline. In Node each mode has a mean and a least lead; in a browser, no job is lost.
 * @param {string} title
 * @param {Record<string, [mean: number, each: number]>} targets
 * @returns {SectionOf}
 */
const headline = (title, targets) => (rows, subject, engine) => {
  const module = moduleOf(subject);
  const lanes = { 'round trip': module, resident: `${module}/resident` };
  const verdicts = Object.entries(lanes).flatMap(([mode, lane]) => {
    const [what, leads] = [`${title}, ${mode}`, figuresOf(rows, lead(lane))];
    if (engine !== 'node') return judgeEach(`${what}, each job`, leads, '≥', 1);
    if (!(mode in targets)) return [];
    const [mean, each] = targets[mode];
    return [...judgeMean(what, leads, mean), ...judgeEach(`${what}, each job`, leads, '≥', each)];
  });
  return {
    title,
    note: `Milliseconds. The lead is the fastest peer's time over that of the ${module} module.`,
    ...contest(subject),
    verdicts: [...verdicts, ...judgeLoop(title, rows, subject)],
  };
};

/**
 * A set in which the plain loop is the one to beat.
 * @type {(title: string, note: string, scale?: number) => SectionOf}
 */
const againstLoop = (title, note, scale) => (rows, subject) => ({
  title,
  note,
  scale,
  ...contest(subject),
  verdicts: judgeLoop(
    title,
    rows.filter(({ name }) => name !== AUDIO_BLOCK.name),
    subject,
  ),
});

/** @param {Row[]} rows */
function data(rows) {
  const special = SPECIAL_DATA.filter((pattern) => pattern !== 'random');
  const figures = special.flatMap((pattern) =>
    figuresOf(rows, ratio(pattern, 'random')).map(({ name, value }) => {
      const isSortedTopK = /scending/.test(pattern) && name.includes('top');
      const bound = pattern.includes('NaN') ? 3 : isSortedTopK ? 10 : 1.5;
      return { name: `${name}, ${pattern}`, value, bound };
    }),
  );
  /** @type {(what: string, bound: number) => Verdict[]} */
  const judge = (what, bound) => {
    const held = figures.filter((figure) => figure.bound === bound);
    return judgeEach(`${what} over random data`, held, '≤', bound);
  };
  return {
    title: 'Special data',
    note: 'Milliseconds on random data, then the time on other data over that.',
    times: named(['random']),
    ratios: special.map((name) => /** @type {[string, Ratio]} */ ([name, ratio(name, 'random')])),
    verdicts: [
      ...judge('Zeros, -0, -Infinity or sorted data', 1.5),
      ...judge('topK on sorted data', 10),
      ...judge('NaNs', 3),
    ],
  };
}

/** @type {Ratio} */
const growthOverCopy = (row) => ratio('10×', '1×')(row) / ratio('copy 10×', 'copy 1×')(row);

/** @param {Row[]} rows */
function ignore(rows) {
  const shares = Object.keys(SHARES);
  const figures = shares.flatMap((share) =>
    figuresOf(rows, ratio(share, 'clean')).map(({ name, value }) => ({
      name: `${name}, ${share}`,
      value,
    })),
  );
  const isAverage = (/** @type {{ name: string }} */ { name }) =>
    /averagePool|reduceMean/.test(name);
  return {
    title: 'Missing data',
    note: 'Milliseconds without `ignore` on clean data, then with it, by the share that it matches.',
    times: named(['clean', ...shares]),
    ratios: shares.map(
      (share) => /** @type {[string, Ratio]} */ ([`${share} over clean`, ratio(share, 'clean')]),
    ),
    verdicts: [
      ...judgeEach(
        '`ignore` over clean data',
        figures.filter((one) => !isAverage(one)),
        '≤',
        2,
      ),
      ...judgeEach('`ignore` over clean data, averages', figures.filter(isAverage), '≤', 3),
    ],
  };
}

/** @type {Record<string, SectionOf>} */
export const SECTIONS = {
  core: headline('Model jobs', { 'round trip': [3.7, 1.25], resident: [5.5, 1.5] }),
  image: headline('Image jobs', { 'round trip': [4, 1.8] }),
  fused: againstLoop('Fused operators', 'Milliseconds. No peer has these as one operator.'),
  awkward: (rows, subject) => ({
    title: 'Awkward shapes',
    note: 'Milliseconds.',
    ...contest(subject),
    verdicts: [
      ...judgeEach('Awkward shapes, lead', figuresOf(rows, lead(subject)), '≥', 1.05),
      ...judgeLoop('Awkward shapes', rows, subject),
    ],
  }),
  random: (rows, subject) => ({
    title: 'Random layers',
    note: 'Milliseconds, with the least lead first.',
    ...contest(subject),
    order: lead(subject),
    verdicts: judgeEach('Random layers, lead', figuresOf(rows, lead(subject)), '≥', 1.05),
  }),
  tiny: (_, subject) => ({
    title: 'The smallest call',
    note: 'Microseconds.',
    scale: 1000,
    ...contest(subject),
  }),
  short: againstLoop('Short arrays', 'Microseconds. Rows from 1,000 elements up are judged.', 1000),
  hosts: () => ({
    title: 'The two variants of float max',
    note: 'Milliseconds, both on this host.',
    times: named(['simd/x86', 'simd/arm']),
    ratios: [['gain of the x86 variant', ratio('simd/arm', 'simd/x86')]],
  }),
  windows: (rows) => ({
    title: 'Large windows',
    note: 'Milliseconds with stride 1.',
    ...overBase(rows, '5×5', { '31×31': 2.5 }),
  }),
  data,
  float16: (rows) => ({
    title: 'float16',
    note: 'Milliseconds.',
    ...overBase(rows, 'float32', { float16: 1 }),
  }),
  minima: (rows) => ({
    title: 'Minima',
    note: 'Milliseconds.',
    ...overBase(rows, 'max', { min: 1 }),
  }),
  types: (rows) => ({
    title: 'Other types',
    note: 'Milliseconds for maxima.',
    ...overBase(
      rows,
      'float32',
      Object.fromEntries(OTHER_TYPES.map((type) => [type, type.endsWith('64') ? 2.5 : 1])),
    ),
  }),
  ignore,
  alpha: (rows) => ({
    title: 'Alpha',
    note: 'Milliseconds for an average of RGBA without `alpha`, then with it on two pictures.',
    ...overBase(rows, 'plain', { translucent: 2.5, opaque: 1.3 }),
  }),
  views: (rows) => ({
    title: 'Views',
    note: 'Milliseconds. The view is a crop of the last two axes of a larger tensor.',
    ...overBase(rows, 'dense', { view: 1.3 }),
  }),
  ellipse: (rows, subject) => ({
    title: 'Elliptic windows',
    note: 'Milliseconds for a dilation of 640×480 pixels.',
    ...contest(subject),
    verdicts: judgeMean("'ellipse' over OpenCV.js", figuresOf(rows, lead(subject)), 5),
  }),
  recipes: againstLoop('Recipes', 'Milliseconds.'),
  growth: (rows) => ({
    title: 'Ten times the elements',
    note: 'Milliseconds. The longest axis is stretched.',
    times: named(['1×', '10×', 'copy 1×', 'copy 10×']),
    ratios: [
      ['growth', ratio('10×', '1×')],
      ["over the copy's growth", growthOverCopy],
    ],
    verdicts: judgeEach("Growth over the copy's", figuresOf(rows, growthOverCopy), '≤', 1.3),
  }),
  ...CALL_SECTIONS,
  ...STATISTIC_SECTIONS,
};
