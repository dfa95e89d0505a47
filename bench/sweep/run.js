// Looks for cliffs: times random calls, and lists those that cost most for their size.
/** @import { Outcome } from './report.js' */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { root } from '../../scripts/lib/paths.mjs';
import { main, ToolError } from '../../scripts/lib/programs.mjs';
import { describeMachine, parseCommand, parseCount, parseFilter, progress } from '../common.js';
import { builtPackage, installAndBuild } from '../engines.js';
import { ownProgram } from '../native/programs.js';
import { formatNumber } from '../report/format.js';
import { extentOf, makeCall } from './calls.js';
import { inputFiles } from './data.js';
import { toMarkdown, USUAL_CYCLES } from './report.js';
import { Runner } from './runner.js';

const USAGE = `Usage: node bench/sweep/run.js [options] [regular expressions on "OPERATOR TYPE"]

  --seed N         Which calls are made (1).
  --count N        How many (3000), before the regular expressions choose among them.
  --call A,B       Only the calls of these numbers, with the same --seed and --elements.
  --elements N     About how large each input is (300000).
  --native         Measure the native library, and not the Wasm module.
  --backend NAME   A native backend, or a module such as simd. The best by default.
  --limit MS       End a call that has not been measured in this long (1500).
  --worst N        The length of the longest list (20).
  --no-build       Use dist/ or build/bench-native as it is.
  --dist FOLDER    Measure another copy of dist/, and build nothing.
  --json FILE      Save every call and its figures.`;

const OPTIONS = /** @type {const} */ ({
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '3000' },
  call: { type: 'string' },
  elements: { type: 'string', default: '300000' },
  native: { type: 'boolean' },
  backend: { type: 'string' },
  limit: { type: 'string', default: '1500' },
  worst: { type: 'string', default: '20' },
  'no-build': { type: 'boolean' },
  dist: { type: 'string' },
  json: { type: 'string' },
  help: { type: 'boolean' },
});

const parse = () => parseCommand({ options: OPTIONS, allowPositionals: true }, USAGE);

/** Each multiplication waits for the last, which takes three cycles on current x86 and most ARM. */
function cyclesPerMillisecond() {
  const turns = 250_000;
  /** @param {number} x */
  const chain = (x) => {
    for (let i = 0; i < turns; i++) x = Math.imul(Math.imul(Math.imul(Math.imul(x, x), x), x), x);
    return x;
  };
  let best = Infinity;
  // A power of an odd number is odd. Asking for that keeps the engine from dropping the work.
  for (let trials = 0, x = 3; trials < 100 && x & 1; trials++) {
    const start = performance.now();
    x = chain(x);
    best = Math.min(best, performance.now() - start);
  }
  return (12 * turns) / best;
}

/** @param {ReturnType<typeof parse>['values']} values */
async function commandOf({ native, backend, dist, 'no-build': noBuild }) {
  if (native) {
    const program = await ownProgram('poolpack_sweep', !noBuild);
    return { program, args: [], env: backend ? { POOLPACK_BACKEND: backend } : {} };
  }
  if (!noBuild && !dist) await installAndBuild({ build: true, browser: false });
  const folder = builtPackage(dist ?? join(root, 'dist'));
  // A call is made only a few times, so it must get optimised code from the first.
  const args = ['--no-liftoff', join(root, 'bench/sweep/wasm.js'), folder, backend ?? 'auto'];
  return { program: process.execPath, args };
}

/**
 * @param {Runner} runner
 * @param {object} request
 * @param {{ limit: number, clock: number }} how
 */
async function measure(runner, request, { limit, clock }) {
  const first = await runner.ask({ ...request, patience: 0 }, limit);
  if (first === 'too long') return {};
  if ('error' in first) return first;
  let { ms } = first;
  // Noise only ever adds time, so only a call that looks slow needs a longer look.
  if ((ms * clock) / first.elements > USUAL_CYCLES && ms < 10) {
    const second = await runner.ask({ ...request, patience: 30 }, limit);
    if (second !== 'too long' && 'ms' in second) ms = Math.min(ms, second.ms);
  }
  return { ms, cycles: (ms * clock) / first.elements, bytes: first.bytes };
}

await main(async () => {
  const { values, positionals } = parse();
  if (values.help) return console.log(USAGE);
  const [seed, count, elements, limit, worst] = /** @type {const} */ ([
    'seed',
    'count',
    'elements',
    'limit',
    'worst',
  ]).map((name) => parseCount(name, values[name]));
  const filter = parseFilter(positionals);
  const numbers =
    values.call?.split(',').map((text) => parseCount('call', text)) ??
    Array.from({ length: count }, (_, i) => i + 1);
  const calls = numbers
    .map((number) => ({ number, call: makeCall({ seed, elements }, number) }))
    .filter(({ call }) => filter.test(`${call.operator} ${call.dtype}`));
  if (calls.length === 0) throw new ToolError(`No call matches ${filter}.`);

  const command = await commandOf(values);
  const clock = cyclesPerMillisecond();
  const cwd = await mkdtemp(join(tmpdir(), 'poolpack-sweep-'));
  const [runner, fileOf] = [new Runner({ ...command, cwd }), inputFiles(cwd, elements)];
  /** @type {Outcome[]} */
  const outcomes = [];
  try {
    for (const [i, { number, call }] of calls.entries()) {
      if (i % 100 === 0) progress(`[${i}/${calls.length}]`);
      const extent = extentOf(call);
      const request = { ...call, extent, file: fileOf(call.dtype, call.kind, extent) };
      outcomes.push({ number, call, ...(await measure(runner, request, { limit, clock })) });
    }
  } finally {
    runner.stop();
    await rm(cwd, { recursive: true });
  }
  progress('');

  const where = values.native ? 'Native code' : `Wasm in Node ${process.versions.node}`;
  const about = [
    `${where}, ${values.backend ?? 'the best backend'}, on ${describeMachine()}, at ${formatNumber(clock / 1e6)} GHz.`,
    `${calls.length} calls of seed ${seed}, on about ${elements} elements.`,
    `Cycles are for each element of the input and the result, at best of a few calls with \`out\`. A call is ended after ${limit} ms.`,
  ];
  console.log(toMarkdown({ about, outcomes }, worst));
  if (values.json) await writeFile(values.json, JSON.stringify({ about, outcomes }));
  if (outcomes.some(({ error }) => error !== undefined)) throw new ToolError('A call failed.');
});
