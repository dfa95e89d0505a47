// Markdown tables, and figures judged against their targets.
/** @import { Row } from '../types.js' */

/**
 * A missing time is NaN, and so is every ratio of it.
 * @typedef {{ name: string, value: number }} Figure
 * @typedef {{ what: string, goal: string, measured: string, met: boolean }} Verdict
 */

const digits = new Intl.NumberFormat('en', {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  useGrouping: false,
});

const [BLANK, SKIPPED] = ['–', 'skipped'];

export const formatNumber = (/** @type {number} */ value) =>
  Number.isNaN(value) ? BLANK : digits.format(value);

export const formatRatio = (/** @type {number} */ value) =>
  Number.isNaN(value) ? BLANK : `${digits.format(value)}×`;

/** @type {(row: Row, lane: string) => number} */
export const timeOf = (row, lane) => row.times[lane] ?? NaN;

/**
 * The fastest of these lanes that ran, or '' if none did.
 * @type {(row: Row, lanes: string[]) => string}
 */
export const fastestOf = (row, lanes) =>
  lanes.filter((lane) => lane in row.times).sort((a, b) => row.times[a] - row.times[b])[0] ?? '';

/** @type {(slower: string, faster: string) => (row: Row) => number} */
export const ratio = (slower, faster) => (row) => timeOf(row, slower) / timeOf(row, faster);

/** @type {(rows: Row[], ratio: (row: Row) => number) => Figure[]} */
export const figuresOf = (rows, ratio) =>
  rows.map((row) => ({ name: row.name, value: ratio(row) })).filter(({ value }) => value > 0);

/** @param {Figure[]} figures */
export const geometricMean = (figures) =>
  Math.exp(figures.reduce((sum, { value }) => sum + Math.log(value), 0) / figures.length);

/**
 * The first column is text and the rest are numbers, unless `textColumns` says more.
 * @param {string[][]} lines the titles, then the rows
 */
export function markdownTable(lines, textColumns = 1) {
  const widths = lines[0].map((_, i) => Math.max(3, ...lines.map((line) => line[i].length)));
  const rule = widths.map((width, i) => (i < textColumns ? '-' : ':').padStart(width, '-'));
  const align = (/** @type {string} */ cell, /** @type {number} */ i) =>
    i < textColumns ? cell.padEnd(widths[i]) : cell.padStart(widths[i]);
  return lines
    .toSpliced(1, 0, rule)
    .map((line) => `| ${line.map(align).join(' | ')} |`)
    .join('\n');
}

/**
 * @typedef {object} Layout
 * @property {[title: string, lane: string][]} times
 * @property {[title: string, ratio: (row: Row) => number][]} ratios
 * @property {Record<string, string>} [peers] the titles of the lanes of which to name the fastest
 * @property {(row: Row) => number} [order] puts the rows with the least of this first
 * @property {number} [scale] what to multiply milliseconds by
 */

/**
 * Times, then ratios with their geometric means. Columns with nothing in them are left out.
 * @type {(rows: Row[], layout: Layout) => string}
 */
export function raceTable(given, { times, ratios, peers = {}, scale = 1, order }) {
  const rows = order ? worstFirst(given, order) : given;
  /** @type {(row: Row, lane: string) => string} */
  const timeCell = (row, lane) => {
    if (lane in row.failed) return 'FAILED';
    return lane in row.skipped ? SKIPPED : formatNumber(timeOf(row, lane) * scale);
  };
  const columns = [
    ['job', ...rows.map(({ name }) => name), 'geometric mean'],
    ...times.map(([title, lane]) => [title, ...rows.map((row) => timeCell(row, lane)), '']),
    ['fastest peer', ...rows.map((row) => peers[fastestOf(row, Object.keys(peers))] ?? BLANK), ''],
    ...ratios.map(([title, ratio]) => [
      title,
      ...rows.map((row) => formatRatio(ratio(row))),
      formatRatio(geometricMean(figuresOf(rows, ratio))),
    ]),
  ].filter((column) => column.slice(1, -1).some((cell) => cell !== BLANK && cell !== SKIPPED));
  const lines = columns[0].map((_, i) => columns.map((column) => column[i]));
  return markdownTable(
    rows.length > 1 && lines.at(-1)?.slice(1).join('') ? lines : lines.slice(0, -1),
  );
}

/**
 * Judges the worst figure, and names every one that misses. No figures give no verdict.
 * @param {string} what
 * @param {Figure[]} figures
 * @param {'≥' | '≤'} relation
 * @param {number} bound
 * @returns {Verdict[]}
 */
export function judgeEach(what, figures, relation, bound, format = formatRatio) {
  if (figures.length === 0) return [];
  const sign = relation === '≥' ? 1 : -1;
  const sorted = figures.toSorted((a, b) => sign * (a.value - b.value));
  const misses = sorted.filter(({ value }) => sign * (value - bound) < 0);
  const shown = misses.length > 0 ? misses : sorted.slice(0, 1);
  const measured = shown.map(({ name, value }) => `${format(value)} (${name})`).join(', ');
  return [{ what, goal: `${relation} ${format(bound)}`, measured, met: misses.length === 0 }];
}

/** @type {(what: string, figures: Figure[], bound: number, relation?: '≥' | '≤') => Verdict[]} */
export function judgeMean(what, figures, bound, relation = '≥') {
  const mean = { name: `${figures.length} jobs`, value: geometricMean(figures) };
  return judgeEach(`${what}, geometric mean`, figures.length > 0 ? [mean] : [], relation, bound);
}

/**
 * The rows with the least figure first. Those that have none come last.
 * @type {(rows: Row[], ratio: (row: Row) => number) => Row[]}
 */
const worstFirst = (rows, ratio) =>
  rows.toSorted((a, b) => (ratio(a) || Number.MAX_VALUE) - (ratio(b) || Number.MAX_VALUE));

/**
 * A table of the mean and the least figure of each group that has any.
 * @type {(title: string, groups: [name: string, figures: Figure[]][]) => string[]}
 */
export function summarySection(title, groups) {
  const lines = groups
    .filter(([, figures]) => figures.length > 0)
    .map(([name, figures]) => {
      const least = figures.reduce((a, b) => (b.value < a.value ? b : a));
      const values = [least.value, geometricMean(figures)].map(formatRatio);
      return [name, least.name, ...values, String(figures.length)];
    });
  const titles = ['set', 'the least is on', 'least', 'geometric mean', 'of'];
  return lines.length > 0 ? [`### ${title}`, markdownTable([titles, ...lines], 2)] : [];
}

/**
 * A target is not met while a lane of its set fails, whatever the others measure.
 * @type {(title: string, rows: Row[]) => Verdict[]}
 */
export function judgeFailures(title, rows) {
  const names = rows.filter((row) => anyFailed([row])).map(({ name }) => name);
  const measured = `FAILED on ${names.join('; ')}`;
  return names.length > 0 ? [{ what: title, goal: 'right answers', measured, met: false }] : [];
}

/** @param {Verdict[]} verdicts */
export function verdictSection(verdicts) {
  if (verdicts.length === 0) return [];
  const lines = verdicts.map(({ what, goal, measured, met }) => [
    what,
    goal,
    met ? 'yes' : '**no**',
    measured,
  ]);
  return [
    '### Targets',
    markdownTable([['what', 'target', 'met', 'measured, at worst'], ...lines], 4),
  ];
}

/**
 * A list of the lanes that were skipped or that failed, with the reasons.
 * @param {Row[]} rows
 */
export function notesSection(rows) {
  const notes = new Set(
    rows.flatMap(({ name, skipped, failed }) => [
      ...Object.entries(skipped).map(([lane, why]) => `- Skipped ${lane}: ${why}.`),
      ...Object.entries(failed).map(([lane, why]) => `- FAILED ${name}, ${lane}: ${why}`),
    ]),
  );
  return notes.size > 0 ? ['### Not timed', [...notes].join('\n')] : [];
}

/** @param {Row[]} rows */
export const anyFailed = (rows) => rows.some(({ failed }) => Object.keys(failed).length > 0);
