// How each set of the native benchmark is shown, and the targets that it is held to.
/** @import { Results, Row } from '../types.js' */
/** @import { Layout, Verdict } from '../report/format.js' */
import {
  fastestOf,
  figuresOf,
  judgeEach,
  judgeMean,
  notesSection,
  raceTable,
  timeOf,
  verdictSection,
} from '../report/format.js';

export const PEERS = ['xnnpack', 'onednn'];
export const THREADS = ['1-thread', '2-threads'];

export const SETS = {
  core: 'Jobs from real models',
  fused: 'Fused operators',
  awkward: 'Awkward shapes',
  threads: 'Threads',
};

/** @typedef {Layout & { note: string, verdicts: Verdict[] }} Section */

/** @type {(rows: Row[], subject: string, backends: string[]) => Section} */
function contest(rows, subject, backends) {
  const lead = (/** @type {Row} */ row) =>
    timeOf(row, fastestOf(row, PEERS)) / timeOf(row, subject);
  const leads = figuresOf(rows, lead);
  /** @type {Layout['times']} */
  const ours = backends.map((name) => [name, name]);
  return {
    note: `Milliseconds. The lead is the faster peer's time over that of ${subject}.`,
    times: [...ours, ['XNNPACK', 'xnnpack'], ['oneDNN', 'onednn'], ['copy', 'copy']],
    ratios: [['lead', lead]],
    verdicts: [
      ...judgeMean('Native lead', leads, 2.5),
      ...judgeEach('Native lead, every job', leads, '≥', 0.9),
    ],
  };
}

/** @type {(rows: Row[]) => Section} */
function threads(rows) {
  const gain = (/** @type {Row} */ row) => timeOf(row, '1-thread') / timeOf(row, '2-threads');
  const long = rows.filter((row) => timeOf(row, '1-thread') > 1);
  return {
    note: 'Milliseconds, on the default backend, with the OpenMP executor for two threads.',
    times: [
      ['1 thread', '1-thread'],
      ['2 threads', '2-threads'],
      ['copy', 'copy'],
    ],
    ratios: [['gain', gain]],
    verdicts: judgeEach(
      'Two threads over one, on jobs of over 1 ms',
      figuresOf(long, gain),
      '≥',
      1.6,
    ),
  };
}

/** @type {(results: Results, backends: string[]) => string} */
export function toMarkdown({ about, subject, sets }, backends) {
  const blocks = [about.map((line) => `- ${line}`).join('\n')];
  const targets = [];
  for (const [set, title] of Object.entries(SETS)) {
    const rows = sets[set];
    if (!rows) continue;
    const { note, verdicts, ...layout } =
      set === 'threads' ? threads(rows) : contest(rows, subject, backends);
    blocks.push(`### ${title}`, note, raceTable(rows, layout));
    if (set === 'core' || set === 'threads') targets.push(...verdicts);
  }
  return [...blocks, ...verdictSection(targets), ...notesSection(Object.values(sets).flat())].join(
    '\n\n',
  );
}
