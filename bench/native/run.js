/** @import { Row } from '../types.js' */
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { capture, main, ToolError } from '../../scripts/lib/programs.mjs';
import {
  describeMachine,
  LAYER_OPTIONS,
  LAYER_USAGE,
  parseChoices,
  parseCommand,
  parseCount,
  parseFilter,
  parseLayers,
  progress,
} from '../common.js';
import { anyFailed } from '../report/format.js';
import { randomLayers } from '../web/layers.js';
import { median } from '../web/timing.js';
import { baselineProgram, holdTo, ownProgram, PRESET } from './programs.js';
import { PEERS, SETS, THREADS, toMarkdown } from './report.js';

/** Why an entrant may be missing from the program. */
const OPTIONAL = new Map([
  ['xnnpack', 'it was not found (Debian has libxnnpack-dev and libpthreadpool-dev)'],
  ['onednn', 'it was not found (it needs OpenMP, and comes through micromamba or conda)'],
  ['opencv', 'it was not found (it comes through micromamba or conda)'],
  ['2-threads', 'OpenMP was not found'],
]);

/** The entrants that are not backends. */
const OTHERS = [...PEERS, 'copy', 'c-kernels', ...THREADS];

/** The sets that call a kernel directly, which a baseline does not enter. */
const DIRECT = ['microkernels', 'kernels'];

const USAGE = `Usage: npm run bench:native -- [options] [regular expressions on job names]

  --sets A,B       ${Object.keys(SETS).join(', ')}
                   All but the last by default.
  --entrants A,B   This processor's backends, such as avx2 or scalar, and
                   ${OTHERS.join(', ')}
                   The first backend named stands for poolpack in the ratios.
  --backend NAME   Race this backend alone, and hold the peers to its instruction set.
  --baseline FOLDER  Race the library of another checkout as well. It is built once, and runs
                   in a process of its own, before and after the others on each job.
  ${LAYER_USAGE}
  --rounds N       Turns for each entrant (5).
  --sample MS      The least length of a turn (10).
  --no-build       Use build/${PRESET} as it is.
  --json FILE      Save the results.`;

const OPTIONS = /** @type {const} */ ({
  sets: { type: 'string' },
  entrants: { type: 'string' },
  backend: { type: 'string' },
  baseline: { type: 'string' },
  ...LAYER_OPTIONS,
  rounds: { type: 'string', default: '5' },
  sample: { type: 'string', default: '10' },
  'no-build': { type: 'boolean' },
  json: { type: 'string' },
  help: { type: 'boolean' },
});

/**
 * @typedef {{ set: string, name: string, entrants: string[], job?: object }} Race
 * @typedef {{ name: string, real_time: number, error_message?: string }} Turn
 * @typedef {{ program: string, env: NodeJS.ProcessEnv, rounds: number, sample: number }} Runner
 */

/**
 * Every job, with the entrants that the program has for it. Backends come fastest first.
 * @param {string} program
 */
async function listRaces(program) {
  const list = await capture(program, ['--benchmark_list_tests'], {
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
 * @param {Runner} runner
 * @returns {Promise<{ benchmarks: Turn[], context: Record<string, string> }>}
 */
async function takeTurns({ set, name, entrants, job }, { program, env, rounds, sample }) {
  const folder = await mkdtemp(join(tmpdir(), 'poolpack-bench-'));
  const file = join(folder, 'turns.json');
  const flags = [
    `--benchmark_filter=^${set}/${name}/(${entrants.join('|')})/`,
    `--benchmark_min_time=${sample / 1000}`,
    `--benchmark_out=${file}`,
  ];
  try {
    const layer = job && { POOLPACK_BENCH_LAYER: JSON.stringify(job) };
    await capture(program, flags, {
      env: { ...env, ...layer, POOLPACK_BENCH_ROUNDS: String(rounds) },
    });
    return JSON.parse(await readFile(file, 'utf8'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/**
 * @param {Race} race
 * @param {{ chosen: string[], subject: string, baseline?: string }} field
 * @param {Runner} runner
 */
async function runRace(race, { chosen, subject, baseline }, runner) {
  /** @type {Row} */
  const row = { name: race.name, times: {}, skipped: {}, failed: {} };
  const entrants = race.entrants.filter((name) => chosen.includes(name));
  // The baseline's structs may differ from ours, so the two cannot share a process.
  const halfOfBaseline = async () => {
    if (!baseline) return [];
    const alone = { ...race, entrants: [race.set === 'threads' ? THREADS[0] : subject] };
    const rounds = Math.ceil(runner.rounds / 2);
    return (await takeTurns(alone, { ...runner, program: baseline, rounds })).benchmarks;
  };
  const before = await halfOfBaseline();
  const { benchmarks, context } = await takeTurns({ ...race, entrants }, runner);
  const lanes = entrants.map((entrant) => ({
    entrant,
    turns: benchmarks.filter(({ name }) => name.split('/')[2] === entrant),
  }));
  if (baseline)
    lanes.push({ entrant: 'baseline', turns: [...before, ...(await halfOfBaseline())] });

  for (const { entrant, turns } of lanes) {
    const own = turns.filter((turn) => turn.error_message !== 'resting');
    const error = own.find((turn) => turn.error_message)?.error_message;
    if (!error) row.times[entrant] = median(own.map((turn) => turn.real_time));
    else if (error.startsWith('skipped: ')) row.skipped[entrant] = error.replace('skipped: ', '');
    else row.failed[entrant] = error;
  }
  for (const name of { threads: THREADS, microkernels: ['xnnpack'], kernels: [] }[race.set] ??
    PEERS) {
    const why = OPTIONAL.get(name);
    if (why && chosen.includes(name) && !entrants.includes(name)) row.skipped[name] = why;
  }
  return { row, peers: PEERS.flatMap((name) => (chosen.includes(name) && context[name]) || []) };
}

await main(async () => {
  const { values, positionals } = parseCommand({ options: OPTIONS, allowPositionals: true }, USAGE);
  if (values.help) return console.log(USAGE);
  const everySet = Object.keys(SETS);
  const setNames = values.sets
    ? parseChoices('sets', values.sets, everySet)
    : everySet.filter((set) => set !== 'kernels');
  const filter = parseFilter(positionals);
  const pace = {
    rounds: parseCount('rounds', values.rounds),
    sample: parseCount('sample', values.sample),
  };

  const build = !values['no-build'];
  const program = await ownProgram('poolpack_bench', build);
  const baseline = values.baseline && (await baselineProgram(values.baseline, build));
  const all = await listRaces(program);
  const available = all[0].entrants.filter((name) => !OTHERS.includes(name));
  const [forced] = values.backend ? parseChoices('backend', values.backend, available) : [];
  const backends = forced ? [forced] : available;
  const everyone = [...backends, ...OTHERS];
  const chosen = values.entrants ? parseChoices('entrants', values.entrants, everyone) : everyone;
  const subject = chosen.find((name) => backends.includes(name)) ?? backends[0];
  const layers = parseLayers(values);
  const rivals = all[0].entrants.filter((name) => PEERS.includes(name));
  /** @type {Race[]} */
  const drawn = randomLayers(layers).map((job) => ({
    set: 'random',
    name: job.name,
    entrants: [subject, ...rivals],
    job,
  }));
  const races = [...all, ...drawn].filter(
    ({ set, name, entrants }) =>
      setNames.includes(set) && filter.test(name) && entrants.some((one) => chosen.includes(one)),
  );
  if (races.length === 0) {
    throw new ToolError(
      `No job of these sets and entrants matches ${filter}. The jobs are in bench/jobs/.`,
    );
  }

  // OpenCV loads OpenBLAS, whose idle threads would spin beside the first turns.
  const runner = { program, env: { OPENBLAS_NUM_THREADS: '1', ...holdTo(forced) }, ...pace };
  /** @type {Record<string, Row[]>} */
  const sets = {};
  let peers = '';
  for (const [i, race] of races.entries()) {
    progress(`[${i + 1}/${races.length}] ${race.set}: ${race.name}`);
    const field = { chosen, subject, baseline: DIRECT.includes(race.set) ? undefined : baseline };
    const outcome = await runRace(race, field, runner);
    (sets[race.set] ??= []).push(outcome.row);
    peers = outcome.peers.join('; ');
  }
  progress('');

  const about = [
    `Native code on ${describeMachine()}. One thread each, unless a column says otherwise.`,
    ...(peers ? [`${peers}.`] : []),
    `Medians of ${pace.rounds} turns of at least ${pace.sample} ms; a quarter as many for a peer that is far behind. poolpack is ${subject} in the leads.`,
    ...(sets.random ? [`The random layers are of seed ${layers.seed}.`] : []),
  ];
  const results = { about, subject, sets };
  console.log(toMarkdown(results, backends));
  if (values.json) await writeFile(values.json, JSON.stringify(results, null, 2));
  if (anyFailed(Object.values(sets).flat())) throw new ToolError('An entrant failed.');
});
