/** @import { Results } from '../types.js' */
import { ToolError } from '../../scripts/lib/programs.mjs';
import { PEERS } from '../web/sets.js';
import { fastestOf, figuresOf, formatRatio, geometricMean } from './format.js';
import { lead } from './layouts.js';

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [720, 160, 580, 48, 19];

const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 14px; font-weight: 600 }
  .group { font-weight: 600 }
  .peer { fill: #59636e }
  line { stroke: #d1d9e0 }
  .ahead { fill: #0f766e }
  .behind { fill: #c2410c }`;

const GROUPS = { core: 'Model jobs', image: 'Image jobs' };

/**
 * An SVG of the round-trip leads, as bars that start at parity on a logarithmic scale.
 * @param {Results} results
 */
export function drawChart({ sets, subject }) {
  const groups = Object.entries(GROUPS).flatMap(([set, title]) => {
    const rows = sets[set] ?? [];
    const leads = figuresOf(rows, lead(subject)).sort((a, b) => b.value - a.value);
    const heading = `${title}: geometric mean ${formatRatio(geometricMean(leads))}`;
    return leads.length > 0 ? [{ heading, rows, leads }] : [];
  });
  if (groups.length === 0) {
    throw new ToolError('A chart needs the core or the image set, run with a peer.');
  }

  const values = groups.flatMap(({ leads }) => leads.map(({ value }) => value));
  const [least, most] = [Math.min(1, ...values), Math.max(2, ...values)];
  const x = (/** @type {number} */ value) =>
    Math.round(LEFT + ((RIGHT - LEFT) * Math.log(value / least)) / Math.log(most / least));
  const ticks = [0.5, 1, 2, 5, 10, 20, 50, 100].filter((tick) => tick >= least && tick <= most);

  const marks = [];
  let y = TOP;
  for (const { heading, rows, leads } of groups) {
    marks.push(`<text x="16" y="${y + 20}" class="group">${heading}</text>`);
    y += 30;
    const bottom = y + leads.length * ROW;
    marks.push(
      ...ticks.map((at) => `<line x1="${x(at)}" x2="${x(at)}" y1="${y - 4}" y2="${bottom}"/>`),
    );
    const peers = new Map(rows.map((row) => [row.name, PEERS[fastestOf(row, Object.keys(PEERS))]]));
    for (const { name, value } of leads) {
      const [from, to] = [x(Math.min(value, 1)), x(Math.max(value, 1))];
      marks.push(
        `<text x="${LEFT - 8}" y="${y + 11}" text-anchor="end">${name}</text>`,
        `<rect x="${from}" y="${y}" width="${to - from}" height="14" class="${value < 1 ? 'behind' : 'ahead'}"/>`,
        `<text x="${to + 6}" y="${y + 11}">${formatRatio(value)}</text>`,
        `<text x="${WIDTH - 16}" y="${y + 11}" text-anchor="end" class="peer">${peers.get(name)}</text>`,
      );
      y += ROW;
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${y + 28}" role="img">`,
    `<title>poolpack's lead on each job. ${groups.map(({ heading }) => heading).join('. ')}</title>`,
    `<style>${STYLE}\n</style>`,
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    '<text x="16" y="22" class="title">Lead over the fastest peer, which is named on the right</text>',
    `<text x="16" y="40">Round trip on the ${subject} module. Logarithmic scale.</text>`,
    ...marks,
    ...ticks.map((at) => `<text x="${x(at)}" y="${y + 16}" text-anchor="middle">${at}×</text>`),
    '</svg>\n',
  ].join('\n');
}
