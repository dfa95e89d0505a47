/** @import { Figure } from './format.js' */
/** @import { Results, Row, SizeRow } from '../types.js' */
import { BASELINE } from '../web/sets.js';
import {
  figuresOf,
  formatNumber,
  judgeEach,
  judgeFailures,
  judgeMean,
  markdownTable,
  notesSection,
  raceTable,
  ratio,
  summarySection,
  verdictSection,
} from './format.js';
import { lead } from './layouts.js';
import { judgeOverhead, SECTIONS } from './sections.js';

/**
 * @param {SizeRow[] | undefined} rows
 * @param {{ title: string, unit: string, bytes: number, bound?: number }} kind
 */
function sizeSection(rows, { title, unit, bytes, bound }) {
  if (!rows?.length) return [];
  const figures = rows.map((row) => ({ name: row.name, value: row.bytes / bytes }));
  const lines = figures.map(({ name, value }) => [name, formatNumber(value)]);
  const verdicts = bound
    ? judgeEach(title, figures, '≤', bound, (x) => `${formatNumber(x)} ${unit}`)
    : [];
  return [{ blocks: [`### ${title}`, markdownTable([['what', unit], ...lines])], verdicts }];
}

/**
 * For each lane of one mode that the baseline ran too, its time over ours.
 * @type {(rows: Row[], resident: boolean) => Figure[]}
 */
const gainsOf = (rows, resident) =>
  rows.flatMap((row) =>
    Object.keys(row.times)
      .filter((lane) => lane.endsWith('/resident') === resident)
      .flatMap((lane) => figuresOf([row], ratio(BASELINE + lane, lane))),
  );

/** @type {(sets: Results['sets'], figures: (rows: Row[], resident: boolean) => Figure[]) => [string, Figure[]][]} */
const summaries = (sets, figures) =>
  Object.entries(sets).flatMap(([set, rows]) => [
    [set, figures(rows, false)],
    [`${set}, resident`, figures(rows, true)],
  ]);

/**
 * No set may be slower. The goals above 1 are for release 0.2.0 as the baseline, and that of tiny
 * calls for 0.3.0.
 * @param {Results['sets']} sets
 */
const judgeGains = (sets) =>
  summaries(sets, gainsOf).flatMap(([name, figures]) => {
    const goal = { 'core, resident': 1.3, 'image, resident': 1.5, calls: 2 }[name] ?? 1;
    return judgeMean(`Gain on ${name}`, figures, goal);
  });

/** @param {Results} results */
export function toMarkdown({ about, subject, engine = 'node', sets, memory, download }) {
  const headline = [...(sets.core ?? []), ...(sets.image ?? [])];
  const module = subject.split('/')[0];
  const leads = summaries(sets, (rows, resident) =>
    figuresOf(rows, lead(resident ? `${module}/resident` : module)),
  );
  const gains = summaries(sets, gainsOf);
  const sections = [
    ...Object.entries(sets).map(([set, rows]) => {
      const { title, note, verdicts = [], ...layout } = SECTIONS[set](rows, subject, engine);
      return {
        blocks: [`### ${title}`, note, raceTable(rows, layout)],
        verdicts: [...verdicts, ...judgeFailures(title, rows)],
      };
    }),
    {
      blocks: [
        ...summarySection('Leads', leads),
        ...summarySection('Gains over the baseline', gains),
      ],
      verdicts: [...judgeOverhead(headline, subject), ...judgeGains(sets)],
    },
    ...sizeSection(memory, {
      title: 'Wasm memory after a big job',
      unit: 'MiB',
      bytes: 2 ** 20,
      bound: 32,
    }),
    ...sizeSection(download, { title: 'Download, gzipped', unit: 'KB', bytes: 1000 }),
  ];
  return [
    about.map((line) => `- ${line}`).join('\n'),
    ...sections.flatMap(({ blocks }) => blocks),
    ...verdictSection(sections.flatMap(({ verdicts }) => verdicts)),
    ...notesSection(Object.values(sets).flat()),
  ].join('\n\n');
}
