// Counts each job's instructions on NEON and on SSE2, which has vectors of the same width. An
// emulator's times mean nothing, so this is the only check on the speed of ARM.
/** @import { Job, Row } from '../types.js' */
import { join } from 'node:path';

import { capture, findProgram, main, ToolError } from '../../scripts/lib/programs.mjs';
import { buildPreset } from '../../scripts/toolchain/cmake.mjs';
import {
  LAYER_OPTIONS,
  LAYER_USAGE,
  parseChoices,
  parseCommand,
  parseFilter,
  parseLayers,
  progress,
} from '../common.js';
import { figuresOf, judgeEach, raceTable, ratio, verdictSection } from '../report/format.js';
import { SETS } from '../web/sets.js';
import { PRESET } from './programs.js';
import { SETS as TITLES } from './report.js';

const COUNTED = /** @type {const} */ (['core', 'image', 'fused', 'awkward', 'ellipse', 'random']);

const USAGE = `Usage: npm run bench:neon -- [options] [regular expressions on job names]

  --sets A,B       ${COUNTED.join(', ')}
                   All but the last by default.
  ${LAYER_USAGE}`;

const OPTIONS = /** @type {const} */ ({
  sets: { type: 'string', default: COUNTED.slice(0, -1).join() },
  ...LAYER_OPTIONS,
  help: { type: 'boolean' },
});

const GUESTS = [
  { backend: 'sse2', preset: PRESET, emulator: 'qemu-x86_64' },
  { backend: 'neon', preset: 'aarch64', emulator: 'qemu-aarch64' },
];

/** @type {(preset: string, target: string) => Promise<string>} */
async function build(preset, target) {
  progress(`Building ${target} in build/${preset}`);
  const variables = { POOLPACK_BUILD_BENCHMARKS: 'ON' };
  return join(await buildPreset(preset, { variables, targets: [target] }), 'bench/native', target);
}

/** @type {(guest: (typeof GUESTS)[number], plugin: string, jobs: Job[]) => Promise<number[]>} */
async function count({ backend, preset, emulator }, plugin, jobs) {
  const program = await build(preset, 'poolpack_count');
  progress(`Counting on ${backend}`);
  const args = ['-plugin', plugin, program, ...jobs.map((job) => JSON.stringify(job))];
  const output = await capture(emulator, args, { env: { POOLPACK_BACKEND: backend } });
  // Every other count is that of a job's set-up.
  return (output.match(/(?<=^instructions )\d+/gm) ?? []).filter((_, i) => i % 2).map(Number);
}

await main(async () => {
  const { values, positionals } = parseCommand({ options: OPTIONS, allowPositionals: true }, USAGE);
  if (values.help) return console.log(USAGE);
  const [filter, layers] = [parseFilter(positionals), parseLayers(values)];
  const chosen = parseChoices('sets', values.sets, [...COUNTED]);
  const entries = COUNTED.filter((set) => chosen.includes(set))
    .flatMap((set) => SETS[set]('simd', layers).map(({ job }) => ({ set, job })))
    .filter(({ job }) => filter.test(job.name));
  if (entries.length === 0) throw new ToolError(`No job of these sets matches ${filter}.`);
  if (process.arch !== 'x64' || !GUESTS.every(({ emulator }) => findProgram(emulator))) {
    throw new ToolError('This needs Linux on x86-64, with qemu-user and g++-aarch64-linux-gnu.');
  }

  const plugin = `${await build(PRESET, 'poolpack_count_plugin')}.so`;
  const jobs = entries.map(({ job }) => job);
  /** @type {Row[]} */
  const rows = jobs.map(({ name }) => ({ name, times: {}, skipped: {}, failed: {} }));
  for (const guest of GUESTS) {
    const counts = await count(guest, plugin, jobs);
    if (counts.length !== jobs.length) throw new ToolError(`${guest.emulator} gave no counts.`);
    rows.forEach((row, i) => (row.times[guest.backend] = counts[i]));
  }
  progress('');

  const overSse2 = ratio('neon', 'sse2');
  const tables = [...new Set(entries.map(({ set }) => set))].flatMap((set) => [
    `### ${TITLES[set]}`,
    raceTable(
      rows.filter((_, i) => entries[i].set === set),
      {
        times: [
          ['SSE2', 'sse2'],
          ['NEON', 'neon'],
        ],
        ratios: [['NEON over SSE2', overSse2]],
        scale: 1e-3,
        order: ratio('sse2', 'neon'),
      },
    ),
  ]);
  const verdicts = judgeEach(
    "NEON's instructions over SSE2's",
    figuresOf(rows, overSse2),
    '≤',
    1.15,
  );
  const note = 'Thousands of instructions for one call, under QEMU, with the worst job first.';
  console.log([note, ...tables, ...verdictSection(verdicts)].join('\n\n'));
});
