/** @import { Results } from '../types.js' */
import { ToolError } from '../../scripts/lib/programs.mjs';
import { figuresOf, formatRatio, geometricMean } from './format.js';
import { lead } from './sections.js';

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [720, 160, 660, 56, 19];

const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 14px; font-weight: 600 }
  line { stroke: #d1d9e0 }
  .ahead { fill: #0f766e }
  .behind { fill: #c2410c }`;

/**
 * An SVG of the round-trip leads, as bars that start at parity on a logarithmic scale.
 * @param {Results} results
 */
export function drawChart({ sets, subject }) {
  const leads = figuresOf(sets.core ?? [], lead(subject)).sort((a, b) => b.value - a.value);
  if (leads.length === 0) throw new ToolError('A chart needs the core set, run with a peer.');

  const most = Math.max(2, leads[0].value);
  const least = Math.min(1, leads[leads.length - 1].value);
  const x = (/** @type {number} */ value) =>
    Math.round(LEFT + ((RIGHT - LEFT) * Math.log(value / least)) / Math.log(most / least));
  const bottom = TOP + leads.length * ROW;

  const grid = [1, 3, 10, 30, 100, 300, 1000]
    .filter((tick) => tick <= most)
    .flatMap((tick) => [
      `<line x1="${x(tick)}" x2="${x(tick)}" y1="${TOP - 4}" y2="${bottom}"/>`,
      `<text x="${x(tick)}" y="${bottom + 16}" text-anchor="middle">${tick}×</text>`,
    ]);
  const bars = leads.flatMap(({ name, value }, i) => {
    const y = TOP + i * ROW;
    const [from, to] = [x(Math.min(value, 1)), x(Math.max(value, 1))];
    return [
      `<text x="${LEFT - 8}" y="${y + 11}" text-anchor="end">${name}</text>`,
      `<rect x="${from}" y="${y}" width="${to - from}" height="14" class="${value < 1 ? 'behind' : 'ahead'}"/>`,
      `<text x="${to + 6}" y="${y + 11}">${formatRatio(value)}</text>`,
    ];
  });
  const mean = formatRatio(geometricMean(leads));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${bottom + 28}" role="img">`,
    `<title>poolpack's lead on each job; the geometric mean is ${mean}</title>`,
    `<style>${STYLE}\n</style>`,
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    '<text x="16" y="22" class="title">Lead over the faster of TensorFlow.js wasm and ONNX Runtime Web</text>',
    `<text x="16" y="40">Round trip on the ${subject} module. Geometric mean ${mean}. Logarithmic scale.</text>`,
    ...grid,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
