/** @import { Results, SizeRow } from '../types.js' */
import {
  formatNumber,
  judgeBaseline,
  judgeEach,
  judgeFailures,
  markdownTable,
  notesSection,
  raceTable,
  verdictSection,
} from './format.js';
import { judgeOverhead, SECTIONS } from './sections.js';

/**
 * @param {SizeRow[] | undefined} rows
 * @param {{ title: string, unit: string, bytes: number, bound: number }} kind
 */
function sizeSection(rows, { title, unit, bytes, bound }) {
  if (!rows?.length) return [];
  const figures = rows.map((row) => ({ name: row.name, value: row.bytes / bytes }));
  const lines = figures.map(({ name, value }) => [name, formatNumber(value)]);
  const verdicts = judgeEach(title, figures, '≤', bound, (x) => `${formatNumber(x)} ${unit}`);
  return [{ blocks: [`### ${title}`, markdownTable([['what', unit], ...lines])], verdicts }];
}

/** @param {Results} results */
export function toMarkdown({ about, subject, engine = 'node', sets, memory, download }) {
  const headline = [...(sets.core ?? []), ...(sets.image ?? [])];
  const sections = [
    ...Object.entries(sets).map(([set, rows]) => {
      const { title, note, verdicts = [], ...layout } = SECTIONS[set](rows, subject, engine);
      return {
        blocks: [`### ${title}`, note, raceTable(rows, layout)],
        verdicts: [...verdicts, ...judgeFailures(title, rows)],
      };
    }),
    {
      blocks: [],
      verdicts: [...judgeOverhead(headline, subject), ...judgeBaseline(headline, subject)],
    },
    ...sizeSection(memory, {
      title: 'Wasm memory after a big job',
      unit: 'MiB',
      bytes: 2 ** 20,
      bound: 32,
    }),
    ...sizeSection(download, { title: 'Download, gzipped', unit: 'KB', bytes: 1000, bound: 160 }),
  ];
  return [
    about.map((line) => `- ${line}`).join('\n'),
    ...sections.flatMap(({ blocks }) => blocks),
    ...verdictSection(sections.flatMap(({ verdicts }) => verdicts)),
    ...notesSection(Object.values(sets).flat()),
  ].join('\n\n');
}
