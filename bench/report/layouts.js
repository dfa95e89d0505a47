// What the sections of several files share.
/** @import { Row } from '../types.js' */
/** @import { Layout, Verdict } from './format.js' */
import { PEER_LANES, PEERS } from '../web/sets.js';
import { fastestOf, figuresOf, judgeEach, ratio } from './format.js';

/** @typedef {(row: Row) => number} Ratio */
/** @typedef {Layout & { title: string, note: string, verdicts?: Verdict[] }} Section */
/** @typedef {(rows: Row[], subject: string, engine: string) => Section} SectionOf */

/**
 * The fastest peer's time over ours. ONNX Runtime has no resident mode, so its round trip stands in.
 * @type {(lane: string) => Ratio}
 */
export const lead = (lane) => (row) => {
  const peers = lane.endsWith('/resident') ? PEER_LANES : Object.keys(PEERS);
  return ratio(fastestOf(row, peers), lane)(row);
};

/** @type {Record<string, string>} */
const TITLES = { ...PEERS, js: 'JS loop' };

/** @type {(lanes: string[]) => Layout['times']} */
export const named = (lanes) =>
  [...new Set(lanes)].map((lane) => [
    lane
      .split('/')
      .map((part) => TITLES[part] ?? part)
      .join(' '),
    lane,
  ]);

/**
 * Ratios, each with its limit in its column's title and a verdict on every row.
 * @param {string} what starts each verdict
 * @param {Row[]} rows
 * @param {[title: string, ratio: Ratio, relation: '≥' | '≤', bound: number][]} limits
 * @returns {Pick<Layout, 'ratios'> & { verdicts: Verdict[] }}
 */
export const heldTo = (what, rows, limits) => ({
  ratios: limits.map(([title, of, relation, bound]) => [`${title} (${relation} ${bound})`, of]),
  verdicts: limits.flatMap(([title, of, relation, bound]) =>
    judgeEach(what + title, figuresOf(rows, of), relation, bound),
  ),
});

/**
 * A section that sets lanes against a base, each with the most that its ratio may be.
 * @type {(rows: Row[], base: string, bounds: Record<string, number>) => Layout & { verdicts: Verdict[] }}
 */
export const overBase = (rows, base, bounds) => ({
  times: named([base, ...Object.keys(bounds)]),
  ...heldTo(
    '',
    rows,
    Object.entries(bounds).map(([lane, bound]) => [
      `${lane} over ${base}`,
      ratio(lane, base),
      '≤',
      bound,
    ]),
  ),
});
