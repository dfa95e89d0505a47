/** @import { Row } from '../types.js' */
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { buildFolder } from '../../scripts/lib/paths.mjs';
import { capture, main, ToolError } from '../../scripts/lib/programs.mjs';
import { buildPreset } from '../../scripts/toolchain/cmake.mjs';
import { onednn } from '../../scripts/toolchain/onednn.mjs';
import {
  describeMachine,
  parseChoices,
  parseCommand,
  parseCount,
  parseFilter,
  progress,
} from '../common.js';
import { anyFailed } from '../report/format.js';
import { median } from '../web/timing.js';
import { PEERS, SETS, THREADS, toMarkdown } from './report.js';

const PRESET = 'bench-native';
const PROGRAM = join(buildFolder(PRESET), 'bench', 'native', 'poolpack_bench');

/** Why an entrant may be missing from the program. */
const OPTIONAL = new Map([
  ['xnnpack', 'it was not found (Debian has libxnnpack-dev and libpthreadpool-dev)'],
  ['onednn', 'it was not found (it needs OpenMP, and comes through micromamba or conda)'],
  ['2-threads', 'OpenMP was not found'],
]);

const USAGE = `Usage: npm run bench:native -- [options] [regular expressions on job names]

  --sets A,B       ${Object.keys(SETS).join(', ')}
  --entrants A,B   This processor's backends, such as avx2 or scalar, and
                   ${[...PEERS, 'copy', ...THREADS].join(', ')}
                   The first backend named stands for poolpack in the ratios.
  --rounds N       Turns for each entrant (5).
  --sample MS      The least length of a turn (10).
  --no-build       Use build/${PRESET} as it is.
  --json FILE      Save the results.`;

const OPTIONS = /** @type {const} */ ({
  sets: { type: 'string' },
  entrants: { type: 'string' },
  rounds: { type: 'string', default: '5' },
  sample: { type: 'string', default: '10' },
  'no-build': { type: 'boolean' },
  json: { type: 'string' },
  help: { type: 'boolean' },
});

/**
 * @typedef {{ set: string, name: string, entrants: string[] }} Race
 * @typedef {{ name: string, real_time: number, error_message?: string }} Turn
 */

async function build() {
  const prefix = await onednn();
  progress(`Building in build/${PRESET}`);
  await buildPreset(PRESET, {
    variables: prefix ? { dnnl_DIR: join(prefix, 'lib/cmake/dnnl') } : {},
  });
}

/** Every job, with the entrants that the program has for it. Backends come fastest first. */
async function listRaces() {
  if (!existsSync(PROGRAM)) throw new ToolError(`${PROGRAM} is not built. Leave out --no-build.`);
  const list = await capture(PROGRAM, ['--benchmark_list_tests'], {
    env: { POOLPACK_BENCH_ROUNDS: '1' },
  });
  /** @type {Map<string, Race>} */
  const races = new Map();
  for (const line of list.trim().split('\n')) {
    const [set, name, entrant] = line.split('/');
    const key = `${set}/${name}`;
    races.set(key, { set, name, entrants: [...(races.get(key)?.entrants ?? []), entrant] });
  }
  return [...races.values()];
}

/**
 * Runs all the entrants of one job, in turns, in one process.
 * @param {Race} race
 * @param {{ rounds: number, sample: number }} pace
 * @returns {Promise<Turn[]>}
 */
async function takeTurns({ set, name, entrants }, { rounds, sample }) {
  const folder = await mkdtemp(join(tmpdir(), 'poolpack-bench-'));
  const file = join(folder, 'turns.json');
  const flags = [
    `--benchmark_filter=^${set}/${name}/(${entrants.join('|')})/`,
    `--benchmark_min_time=${sample / 1000}`,
    `--benchmark_out=${file}`,
  ];
  try {
    await capture(PROGRAM, flags, { env: { POOLPACK_BENCH_ROUNDS: String(rounds) } });
    return JSON.parse(await readFile(file, 'utf8')).benchmarks;
  } finally {
    await rm(folder, { recursive: true });
  }
}

/**
 * @param {Race} race
 * @param {string[]} chosen
 * @param {{ rounds: number, sample: number }} pace
 */
async function runRace(race, chosen, pace) {
  /** @type {Row} */
  const row = { name: race.name, times: {}, skipped: {}, failed: {} };
  const entrants = race.entrants.filter((name) => chosen.includes(name));
  const turns = await takeTurns({ ...race, entrants }, pace);
  for (const entrant of entrants) {
    const own = turns.filter(({ name }) => name.split('/')[2] === entrant);
    const error = own.find((turn) => turn.error_message)?.error_message;
    if (!error) row.times[entrant] = median(own.map((turn) => turn.real_time));
    else if (error.startsWith('skipped: ')) row.skipped[entrant] = error.replace('skipped: ', '');
    else row.failed[entrant] = error;
  }
  for (const name of race.set === 'threads' ? THREADS : PEERS) {
    const why = OPTIONAL.get(name);
    if (why && chosen.includes(name) && !entrants.includes(name)) row.skipped[name] = why;
  }
  return row;
}

await main(async () => {
  const { values, positionals } = parseCommand({ options: OPTIONS, allowPositionals: true }, USAGE);
  if (values.help) return console.log(USAGE);
  const everySet = Object.keys(SETS);
  const setNames = values.sets ? parseChoices('sets', values.sets, everySet) : everySet;
  const filter = parseFilter(positionals);
  const pace = {
    rounds: parseCount('rounds', values.rounds),
    sample: parseCount('sample', values.sample),
  };

  if (!values['no-build']) await build();
  const all = await listRaces();
  const others = [...PEERS, 'copy', ...THREADS];
  const backends = all[0].entrants.filter((name) => !others.includes(name));
  const everyone = [...backends, ...others];
  const chosen = values.entrants ? parseChoices('entrants', values.entrants, everyone) : everyone;
  const races = all.filter(
    ({ set, name, entrants }) =>
      setNames.includes(set) && filter.test(name) && entrants.some((one) => chosen.includes(one)),
  );
  if (races.length === 0) {
    throw new ToolError(
      `No job of these sets and entrants matches ${filter}. The jobs are in bench/jobs/.`,
    );
  }

  /** @type {Record<string, Row[]>} */
  const sets = {};
  for (const [i, race] of races.entries()) {
    progress(`[${i + 1}/${races.length}] ${race.set}: ${race.name}`);
    (sets[race.set] ??= []).push(await runRace(race, chosen, pace));
  }
  progress('');

  const subject = chosen.find((name) => backends.includes(name)) ?? backends[0];
  const about = [
    `Native code on ${describeMachine()}. One thread each, unless a column says otherwise.`,
    `Medians of ${pace.rounds} turns of at least ${pace.sample} ms. poolpack is ${subject} in the leads.`,
  ];
  const results = { about, subject, sets };
  console.log(toMarkdown(results, backends));
  if (values.json) await writeFile(values.json, JSON.stringify(results, null, 2));
  if (anyFailed(Object.values(sets).flat())) throw new ToolError('An entrant failed.');
});
