// How each set of the native benchmark is shown, and the targets that it is held to.
/** @import { Results, Row } from '../types.js' */
/** @import { Figure, Layout, Verdict } from '../report/format.js' */
import {
  fastestOf,
  figuresOf,
  judgeEach,
  judgeFailures,
  judgeMean,
  notesSection,
  raceTable,
  ratio,
  summarySection,
  timeOf,
  verdictSection,
} from '../report/format.js';

const TITLES = { xnnpack: 'XNNPACK', onednn: 'oneDNN', opencv: 'OpenCV' };
export const PEERS = Object.keys(TITLES);
export const THREADS = ['1-thread', '2-threads'];

export const SETS = {
  core: 'Model jobs',
  image: 'Image jobs',
  fused: 'Fused operators',
  awkward: 'Awkward shapes',
  random: 'Random layers',
  ellipse: 'Elliptic windows',
  threads: 'Threads',
  microkernels: 'C microkernels',
  kernels: 'Row kernels',
};

/** @typedef {Layout & { note: string }} Section */

/** @type {(subject: string) => (row: Row) => number} */
const lead = (subject) => (row) => ratio(fastestOf(row, PEERS), subject)(row);

const gain = ratio('1-thread', '2-threads');
const overXnnpack = ratio('xnnpack', 'c-kernels');

/** @type {(subject: string, backends: string[]) => Section} */
function contest(subject, backends) {
  /** @type {Layout['times']} */
  const ours = [...backends, 'baseline'].map((name) => [name, name]);
  /** @type {Layout['times']} */
  const peers = Object.entries(TITLES).map(([lane, title]) => [title, lane]);
  return {
    note: `Milliseconds. The lead is the fastest peer's time over that of ${subject}.`,
    times: [...ours, ...peers, ['copy', 'copy']],
    peers: TITLES,
    ratios: [
      ['lead', lead(subject)],
      ['over baseline', ratio('baseline', subject)],
    ],
  };
}

/** @type {Section} */
const THREAD_SECTION = {
  note: 'Milliseconds, with the OpenMP executor for two threads.',
  times: [
    ['1 thread', '1-thread'],
    ['2 threads', '2-threads'],
    ['baseline, 1 thread', 'baseline'],
    ['copy', 'copy'],
  ],
  ratios: [
    ['gain', gain],
    ['over baseline', ratio('baseline', '1-thread')],
  ],
};

/** @type {Section} */
const MICROKERNEL_SECTION = {
  note: "Milliseconds. Neither side's indirection buffer is built while the clock runs.",
  times: [
    ['microkernels', 'c-kernels'],
    ['XNNPACK', 'xnnpack'],
  ],
  ratios: [['lead', overXnnpack]],
};

/** @type {(backends: string[]) => Section} */
const kernelSection = (backends) => ({
  note: 'Microseconds for 16 KiB of input.',
  scale: 1000,
  times: backends.map((name) => [name, name]),
  ratios: [[`${backends[0]} over scalar`, ratio('scalar', backends[0])]],
});

/** @type {(results: Results) => [set: string, figures: Figure[]][]} */
const gainsOf = ({ subject, sets }) =>
  Object.entries(sets).map(([set, rows]) => [
    set,
    figuresOf(rows, ratio('baseline', set === 'threads' ? THREADS[0] : subject)),
  ]);

/** @type {(results: Results) => Verdict[]} */
function judge(results) {
  const { subject, sets } = results;
  /** @type {(...names: string[]) => ReturnType<typeof figuresOf>} */
  const leads = (...names) =>
    figuresOf(
      names.flatMap((set) => sets[set] ?? []),
      lead(subject),
    );
  const long = (sets.threads ?? []).filter((row) => timeOf(row, '1-thread') > 1);
  const gains = gainsOf(results);
  const headline = gains.flatMap(([set, figures]) => (/^(core|image)$/.test(set) ? figures : []));
  /** Softmax does without the fused multiply-add, for the sake of the same bits everywhere. */
  const isSoftmax = (/** @type {Figure} */ { name }) => name.includes('softmax');
  const others = (/** @type {Figure[]} */ figures) => figures.filter((one) => !isSoftmax(one));
  const direct = figuresOf(sets.microkernels ?? [], overXnnpack);
  return [
    ...judgeMean('Native lead, model and image jobs', leads('core', 'image'), 1.7),
    ...judgeEach('Native lead, each of those', others(leads('core', 'image')), '≥', 1),
    ...judgeEach('Native lead, awkward shapes', others(leads('awkward')), '≥', 0.9),
    ...judgeEach('Native lead, random layers', others(leads('random')), '≥', 0.9),
    ...judgeEach(
      'Native lead, softmax',
      leads('core', 'awkward', 'random').filter(isSoftmax),
      '≥',
      0.85,
    ),
    ...judgeMean("Native 'ellipse' over OpenCV", leads('ellipse'), 1),
    ...judgeEach('Two threads over one, on jobs of over 1 ms', figuresOf(long, gain), '≥', 1.6),
    ...judgeEach('C microkernels over XNNPACK', direct, '≥', 1),
    // No set may be slower. The first goal is for release 0.2.0 as the baseline.
    ...judgeMean('Gain on model and image jobs', headline, 1.25),
    ...gains.flatMap(([set, figures]) => judgeMean(`Gain on ${set}`, figures, 1)),
    ...Object.entries(SETS).flatMap(([set, title]) => judgeFailures(title, sets[set] ?? [])),
  ];
}

/** @type {(results: Results, backends: string[]) => string} */
export function toMarkdown(results, backends) {
  const { about, subject, sets } = results;
  /** @type {Record<string, Section>} */
  const special = {
    random: { ...contest(subject, backends), order: lead(subject) },
    threads: THREAD_SECTION,
    microkernels: MICROKERNEL_SECTION,
    kernels: kernelSection(backends),
  };
  const tables = Object.entries(SETS).flatMap(([set, title]) => {
    if (!sets[set]) return [];
    const { note, ...layout } = special[set] ?? contest(subject, backends);
    return [`### ${title}`, note, raceTable(sets[set], layout)];
  });
  return [
    about.map((line) => `- ${line}`).join('\n'),
    ...tables,
    ...summarySection(
      'Leads',
      Object.entries(sets).map(([set, rows]) => [set, figuresOf(rows, lead(subject))]),
    ),
    ...summarySection('Gains over the baseline', gainsOf(results)),
    ...verdictSection(judge(results)),
    ...notesSection(Object.values(sets).flat()),
  ].join('\n\n');
}
