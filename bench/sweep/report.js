/** @import { Call } from './calls.js' */
import { formatNumber, judgeEach, markdownTable, verdictSection } from '../report/format.js';

/**
 * @typedef {object} Outcome
 * @property {number} number
 * @property {Call} call
 * @property {number} [cycles] for each element of the input and the result; absent if it was ended
 * @property {number} [ms]
 * @property {number} [bytes]
 * @property {string} [error]
 */

export const USUAL_CYCLES = 8;
const MOST_CYCLES = 25;

/** Poolings, reductions, envelopes and paddings. The others sort, or take exponentials. */
const isJudged = (/** @type {Outcome} */ { call }) =>
  /Pool$|^(reduce|arg|envelope|pad|opening|closing)/.test(call.operator) &&
  !/median|quantile|mode/i.test(call.operator);

const cyclesOf = (/** @type {Outcome} */ { cycles }) => cycles ?? Infinity;
const formatCycles = (/** @type {number} */ cycles) =>
  cycles === Infinity ? 'ended' : formatNumber(cycles);
const formatShare = (/** @type {number} */ share) =>
  `${(Math.floor(1000 * share) / 10).toFixed(1)}%`;
/** For each thread. */
const mebibytesOf = (/** @type {Outcome} */ { bytes = -1, call }) =>
  bytes < 0 ? NaN : bytes / 2 ** 20 / (call.threads ?? 1);

/** @type {(outcomes: Outcome[], cycles: number) => number} */
const shareWithin = (outcomes, cycles) =>
  outcomes.filter((one) => cyclesOf(one) <= cycles).length / outcomes.length;

/** @param {Call} call */
function describe({ operator, dtype, shape, kind, view, prepared, threads, options }) {
  const brief = JSON.stringify({ ...options, ...view, prepared, threads }, (_, value) =>
    Array.isArray(value) && value.length > 8 ? `${value.length} numbers` : value,
  );
  return `${operator} ${dtype} [${shape}] ${brief.replaceAll('"', '')}, ${kind}`;
}

/** @type {(title: string, outcomes: Outcome[], measure: (outcome: Outcome) => number, count: number) => string[]} */
function worst(title, outcomes, measure, count) {
  const lines = outcomes
    .filter((one) => measure(one) >= 0)
    .sort((a, b) => measure(b) - measure(a) || a.number - b.number)
    .slice(0, count)
    .map((one) => [
      String(one.number),
      describe(one.call),
      formatCycles(cyclesOf(one)),
      formatNumber(one.ms ?? NaN),
      formatNumber(mebibytesOf(one)),
    ]);
  if (lines.length === 0) return [];
  return [`### ${title}`, markdownTable([['call', 'what', 'cycles', 'ms', 'MiB'], ...lines], 2)];
}

/** @param {Outcome[]} outcomes */
function byOperator(outcomes) {
  const operators = [...new Set(outcomes.map(({ call }) => call.operator))].sort();
  const lines = operators.map((operator) => {
    const own = outcomes.filter(({ call }) => call.operator === operator);
    const cycles = own.map(cyclesOf).sort((a, b) => a - b);
    return [
      operator,
      String(own.length),
      ...[cycles[cycles.length >> 1], cycles[cycles.length - 1]].map(formatCycles),
      ...[USUAL_CYCLES, MOST_CYCLES].map((bound) => formatShare(shareWithin(own, bound))),
    ];
  });
  const titles = [
    'operator',
    'calls',
    'median',
    'worst',
    `within ${USUAL_CYCLES}`,
    `within ${MOST_CYCLES}`,
  ];
  return ['### Cycles an element', markdownTable([titles, ...lines])];
}

/** @param {Outcome[]} outcomes */
function judge(outcomes) {
  const judged = outcomes.filter(isJudged);
  /** @type {(cycles: number, bound: number) => ReturnType<typeof judgeEach>} */
  const judgeShare = (cycles, bound) => {
    const share = { name: `${judged.length} calls`, value: shareWithin(judged, cycles) };
    const what = `Poolings, reductions, envelopes and paddings within ${cycles} cycles an element`;
    return judgeEach(what, judged.length > 0 ? [share] : [], '≥', bound, formatShare);
  };
  const sizes = outcomes
    .map((one) => ({ name: `call ${one.number}`, value: mebibytesOf(one) }))
    .filter(({ value }) => value >= 0);
  return [
    ...judgeShare(USUAL_CYCLES, 0.95),
    ...judgeShare(MOST_CYCLES, 1),
    ...judgeEach(
      'Working memory for each thread',
      sizes,
      '≤',
      32,
      (size) => `${formatNumber(size)} MiB`,
    ),
  ];
}

/** @type {(results: { about: string[], outcomes: Outcome[] }, count: number) => string} */
export function toMarkdown({ about, outcomes }, count) {
  const ran = outcomes.filter(({ error }) => error === undefined);
  const failures = outcomes.filter(({ error }) => error !== undefined);
  const notes = failures
    .slice(0, count)
    .map(({ number, call, error }) => `- Call ${number}, ${describe(call)}: ${error}`);
  return [
    about.map((line) => `- ${line}`).join('\n'),
    ...byOperator(ran),
    ...worst(
      'The slowest poolings, reductions, envelopes and paddings',
      ran.filter(isJudged),
      cyclesOf,
      count,
    ),
    ...worst(
      'The slowest other calls',
      ran.filter((one) => !isJudged(one)),
      cyclesOf,
      Math.ceil(count / 2),
    ),
    ...worst('The most working memory', ran, mebibytesOf, Math.ceil(count / 4)),
    ...verdictSection(judge(ran)),
    ...(failures.length > 0 ? [`### ${failures.length} calls FAILED`, notes.join('\n')] : []),
  ].join('\n\n');
}
