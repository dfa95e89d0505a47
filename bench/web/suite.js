// Runs the sets in whatever engine has loaded this file.
/** @import { Attempt, Entrant, Input, Job, Numbers, Peer, Race, Row, Settings, Solver } from '../types.js' */
/** @import { Library } from './entrants/poolpack.js' */
import { solver } from './answers.js';
import { THREADED_PEERS } from './call-sets.js';
import { check } from './check.js';
import { enter } from './entrants/index.js';
import { product } from './geometry.js';
import { makeInput } from './inputs.js';
import { BASELINE, MODULES, PEER_LANES, PEERS, SETS } from './sets.js';
import { clockStep, takeTurns, warmUp, weighGarbage } from './timing.js';

/** A sample spans this many steps of the clock at least, so rounding costs 1% at most. */
const CLOCK_STEPS = 100;

/** Past this many taps, a peer that visits each one takes many times as long as OpenCV. */
const MOST_TAPS = 200;

/** A rival that is this many times slower than both poolpack and the best peer decides no lead. */
const OUTCLASSED = 3;

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Marks the rivals whose times need not be known closely.
 * @type {<Lane extends { entrant: string, estimate: number }>(runners: Lane[]) => (Lane & { brief: boolean })[]}
 */
function markOutclassed(runners) {
  const peers = runners.filter(({ entrant }) => entrant in PEERS).map(({ estimate }) => estimate);
  const bar = OUTCLASSED * Math.max(runners[0]?.estimate, peers.length ? Math.min(...peers) : 0);
  return runners.map((runner) => ({
    ...runner,
    brief: runner.estimate > bar && [...PEER_LANES, 'js'].includes(runner.entrant),
  }));
}

/**
 * @param {Race} race
 * @param {Map<string, Entrant | string>} entrants each one, or why it cannot run here
 * @param {{ rounds: number, sample: number, solve: Solver, heapBytes: (() => number) | undefined }} how
 */
async function runRace(race, entrants, { rounds, sample, solve, heapBytes }) {
  /** @type {Row} */
  const row = { name: race.job.name, times: {}, skipped: {}, failed: {} };
  /** @type {Map<Job, { input: Input, expected: Numbers[] }>} */
  const problems = new Map();
  /** @type {Attempt[]} */
  const prepared = [];
  /** @type {({ lane: string, entrant: string } & import('./timing.js').Runner)[]} */
  const runners = [];

  for (const { name: lane, entrant: entrantName, job } of race.lanes) {
    const entrant = entrants.get(entrantName);
    if (entrant === undefined) continue;
    if (typeof entrant === 'string') {
      row.skipped[lane] = entrant;
      continue;
    }
    const isWrongTool =
      PEER_LANES.includes(entrantName) &&
      !entrantName.startsWith('opencv') &&
      runners.some((runner) => runner.entrant.startsWith('opencv')) &&
      job.options.strides === 1 &&
      product(job.options.window) > MOST_TAPS;
    if (isWrongTool) {
      row.skipped[lane] =
        `it visits every tap, so OpenCV races alone on windows of over ${MOST_TAPS}`;
      continue;
    }
    try {
      let problem = problems.get(job);
      if (!problem) {
        const input = makeInput(job);
        problem = { input, expected: solve(job, input.data) };
        problems.set(job, problem);
      }
      const attempts = await entrant(job, problem.input, problem.expected, solve);
      prepared.push(...attempts);
      let fastest;
      for (const attempt of attempts) {
        check(job, await attempt.outputs(), attempt.expected ?? problem.expected, attempt.slack);
        const runner = await warmUp(attempt, sample);
        if (!fastest || runner.estimate < fastest.estimate) fastest = runner;
      }
      if (fastest) runners.push({ lane, entrant: entrantName, ...fastest });
      else row.skipped[lane] = 'it has no operator for some jobs';
    } catch (error) {
      // An older release may lack an option, or define a result otherwise.
      (entrantName.startsWith(BASELINE) ? row.skipped : row.failed)[lane] = messageOf(error);
    }
  }

  const times = await takeTurns(markOutclassed(runners), rounds);
  runners.forEach(({ lane }, i) => (row.times[lane] = times[i]));
  if (race.weighsGarbage && heapBytes) {
    row.garbage = {};
    for (const { lane, attempt } of runners)
      row.garbage[lane] = await weighGarbage(attempt, heapBytes);
  }
  for (const attempt of prepared) await attempt.dispose?.();
  return row;
}

/**
 * Gives the baseline a twin of each lane of the subject's module.
 * @type {(race: Race, subject: string) => Race}
 */
function withBaseline(race, subject) {
  const twins = race.lanes
    .filter(({ entrant }) => entrant.split('/')[0] === subject.split('/')[0])
    .map((lane) => ({ ...lane, name: BASELINE + lane.name, entrant: BASELINE + lane.entrant }));
  return { ...race, lanes: [...race.lanes, ...twins] };
}

/**
 * @param {Settings} settings
 * @param {object} host
 * @param {Library} host.library
 * @param {Library} [host.baseline] another build of poolpack, to race against this one
 * @param {(name: string) => Promise<Peer>} host.importPeer
 * @param {(line: string) => unknown} host.progress
 * @param {() => number} [host.heapBytes] where the engine tells how much of its heap is in use
 */
export async function runSuite(settings, host) {
  const runnable = MODULES.slice(MODULES.indexOf(host.library.detectTarget()));
  const chosen = settings.entrants;
  const subject = chosen.find((name) => runnable.some((target) => name.startsWith(target)));
  if (!subject) throw new Error(`No entrant is a module that runs here: ${runnable.join(', ')}.`);

  const filter = new RegExp(settings.filter);
  const races = settings.sets.flatMap((set) =>
    SETS[set](subject, settings.layers)
      .filter(({ job }) => filter.test(job.name))
      .map((race) => ({ set, race: host.baseline ? withBaseline(race, subject) : race })),
  );

  /** @type {Map<string, Entrant | string>} */
  const entrants = new Map();
  const needed = races.flatMap(({ race }) => race.lanes.map(({ entrant }) => entrant));
  const peerThreads = settings.sets.includes(THREADED_PEERS) ? 2 : 1;
  for (const name of new Set(needed)) {
    if (chosen.includes(name.replace(BASELINE, ''))) {
      entrants.set(name, await enter(name, { ...host, runnable, peerThreads }));
    }
  }

  const sample = Math.max(settings.sample, CLOCK_STEPS * clockStep());
  const target = runnable.find((module) => module === subject.split('/')[0]);
  const how = {
    rounds: settings.rounds,
    sample,
    solve: solver(await host.library.load({ target })),
    heapBytes: host.heapBytes,
  };
  /** @type {Record<string, Row[]>} */
  const sets = {};
  for (const [i, { set, race }] of races.entries()) {
    await host.progress(`[${i + 1}/${races.length}] ${set}: ${race.job.name}`);
    (sets[set] ??= []).push(await runRace(race, entrants, how));
  }
  return { subject, sample, sets };
}
