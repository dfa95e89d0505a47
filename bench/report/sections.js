// How each set of web/sets.js is shown, and the targets that it is held to.
/** @import { Row } from '../types.js' */
/** @import { Layout, Verdict } from './format.js' */
import { PATTERNS } from '../web/inputs.js';
import { MODULES } from '../web/sets.js';
import { fastestOf, figuresOf, judgeEach, judgeMean, timeOf } from './format.js';

/** @typedef {(row: Row) => number} Ratio */
/** @typedef {Layout & { title: string, note: string, verdicts?: Verdict[] }} Section */

/** @type {(slower: string, faster: string) => Ratio} */
const ratio = (slower, faster) => (row) => timeOf(row, slower) / timeOf(row, faster);

/**
 * The faster peer's time over ours. ONNX Runtime has no resident mode, so its round trip stands in.
 * @type {(lane: string) => Ratio}
 */
export const lead = (lane) => (row) =>
  fastestOf(row, [lane.endsWith('/resident') ? 'tfjs/resident' : 'tfjs', 'ort']) /
  timeOf(row, lane);

/** @type {(lanes: string[]) => Layout['times']} */
const named = (lanes) => [...new Set(lanes)].map((lane) => [lane.replace('/', ' '), lane]);

/** @type {Layout['times']} */
const RIVALS = [
  ['baseline', 'baseline'],
  ['TF.js', 'tfjs'],
  ['TF.js resident', 'tfjs/resident'],
  ['ORT Web', 'ort'],
  ['JS loop', 'js'],
  ['copy', 'copy'],
];

/** @type {(subject: string) => Layout['ratios']} */
const overLoopAndBaseline = (subject) => [
  ['over JS loop', ratio('js', subject)],
  ['over baseline', ratio('baseline', subject)],
];

/** @type {(subject: string) => Layout} */
function contest(subject) {
  const [module] = subject.split('/');
  /** @type {Layout['ratios']} */
  const plainSimd = module === 'simd' ? [] : [['simd lead', lead('simd')]];
  return {
    times: [...named([...MODULES, subject, ...MODULES.map((m) => `${m}/resident`)]), ...RIVALS],
    ratios: [
      ['lead', lead(module)],
      ['resident lead', lead(`${module}/resident`)],
      ...plainSimd,
      ...overLoopAndBaseline(subject),
      ['relaxed over simd', ratio('simd', 'relaxed-simd')],
    ],
  };
}

/** @type {(rows: Row[], subject: string) => Section} */
function core(rows, subject) {
  const [module] = subject.split('/');
  const leads = figuresOf(rows, lead(module));
  const residentLeads = figuresOf(rows, lead(`${module}/resident`));
  const [softmax, others] = [true, false].map((wanted) =>
    leads.filter(({ name }) => name.includes('softmax') === wanted),
  );
  return {
    title: 'Jobs from real models',
    note: `Milliseconds. The lead is the faster peer's time over that of the ${module} module.`,
    ...contest(subject),
    verdicts: [
      ...judgeMean('Round-trip lead', leads, 6),
      ...judgeEach('Round-trip lead, each job but softmax', others, '≥', 1.25),
      ...judgeEach('Round-trip lead, softmax', softmax, '≥', 1),
      ...judgeMean('Resident lead', residentLeads, 8),
      ...judgeEach('Resident lead, each job', residentLeads, '≥', 1),
      ...judgeEach('Over the JS loop, each job', figuresOf(rows, ratio('js', subject)), '≥', 1),
    ],
  };
}

/** @param {Row[]} rows */
function data(rows) {
  const special = Object.keys(PATTERNS).filter((pattern) => pattern !== 'random');
  const figures = special.flatMap((pattern) =>
    figuresOf(rows, ratio(pattern, 'random')).map(({ name, value }) => {
      const isSortedTopK = /scending/.test(pattern) && name.includes('top');
      const bound = pattern.includes('NaN') ? 5 : isSortedTopK ? 10 : 1.5;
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
      ...judge('NaNs', 5),
    ],
  };
}

/** @type {Ratio} */
const growthOverCopy = (row) => ratio('10×', '1×')(row) / ratio('copy 10×', 'copy 1×')(row);

/**
 * A section that sets one lane against another, with the most that their ratio may be.
 * @type {(rows: Row[], lanes: [string, string], bound: number) => Layout & { verdicts: Verdict[] }}
 */
function pair(rows, [base, other], bound) {
  const what = `${other} over ${base}`;
  return {
    times: named([base, other]),
    ratios: [[what, ratio(other, base)]],
    verdicts: judgeEach(what, figuresOf(rows, ratio(other, base)), '≤', bound),
  };
}

/** @type {Record<string, (rows: Row[], subject: string) => Section>} */
export const SECTIONS = {
  core,
  fused: (rows, subject) => ({
    title: 'Fused operators',
    note: 'Milliseconds. Neither peer has these as one operator.',
    ...contest(subject),
    verdicts: judgeEach('Fused, over the JS loop', figuresOf(rows, ratio('js', subject)), '≥', 3),
  }),
  awkward: (rows, subject) => ({
    title: 'Awkward shapes',
    note: 'Milliseconds.',
    ...contest(subject),
    verdicts: [
      ...judgeEach('Awkward shapes, lead', figuresOf(rows, lead(subject)), '≥', 1),
      ...judgeEach(
        'Awkward shapes, over the JS loop',
        figuresOf(rows, ratio('js', subject)),
        '≥',
        1,
      ),
    ],
  }),
  tiny: (rows, subject) => ({
    title: 'The smallest call',
    note: 'Microseconds.',
    scale: 1000,
    ...contest(subject),
    verdicts: judgeEach('Smallest call, lead', figuresOf(rows, lead(subject)), '≥', 1),
  }),
  short: (rows, subject) => ({
    title: 'Short arrays',
    note: 'Microseconds.',
    scale: 1000,
    ...contest(subject),
    verdicts: judgeEach(
      'Short arrays, over the JS loop',
      figuresOf(rows, ratio('js', subject)),
      '≥',
      1,
    ),
  }),
  hosts: () => ({
    title: 'The two variants of float max',
    note: 'Milliseconds, both on this host.',
    times: named(['simd/x86', 'simd/arm']),
    ratios: [['gain of the x86 variant', ratio('simd/arm', 'simd/x86')]],
  }),
  windows: (rows) => ({
    title: 'Large windows',
    note: 'Milliseconds for maxPool with stride 1.',
    ...pair(rows, ['5×5', '31×31'], 2.5),
  }),
  data,
  float16: (rows) => ({
    title: 'float16',
    note: 'Milliseconds.',
    ...pair(rows, ['float32', 'float16'], 1),
  }),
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
};
