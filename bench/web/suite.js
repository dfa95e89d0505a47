// Runs the sets in whatever engine has loaded this file.
/** @import { Attempt, Entrant, Input, Job, Numbers, Race, Row, Settings } from '../types.js' */
/** @import { Library } from './entrants/poolpack.js' */
import { check } from './check.js';
import { enter } from './entrants/index.js';
import { makeInput } from './inputs.js';
import { REFERENCE } from './reference.js';
import { MODULES, SETS } from './sets.js';
import { clockStep, takeTurns, warmUp } from './timing.js';

/** A sample spans this many steps of the clock at least, so rounding costs 1% at most. */
const CLOCK_STEPS = 100;

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {Race} race
 * @param {Map<string, Entrant | string>} entrants each one, or why it cannot run here
 * @param {{ rounds: number, sample: number }} pace
 */
async function runRace({ job: { name }, lanes }, entrants, { rounds, sample }) {
  /** @type {Row} */
  const row = { name, times: {}, skipped: {}, failed: {} };
  /** @type {Map<Job, { input: Input, expected: Numbers[] }>} */
  const problems = new Map();
  /** @type {Attempt[]} */
  const prepared = [];
  const runners = [];

  for (const { name: lane, entrant: entrantName, job } of lanes) {
    const entrant = entrants.get(entrantName);
    if (entrant === undefined) continue;
    if (typeof entrant === 'string') {
      row.skipped[lane] = entrant;
      continue;
    }
    let problem = problems.get(job);
    if (!problem) {
      const input = makeInput(job);
      problem = { input, expected: REFERENCE[job.operator](job, input.values) };
      problems.set(job, problem);
    }
    try {
      const attempts = await entrant(job, problem.input);
      prepared.push(...attempts);
      let fastest;
      for (const attempt of attempts) {
        check(job, await attempt.outputs(), attempt.expected ?? problem.expected);
        const runner = await warmUp(attempt, sample);
        if (!fastest || runner.estimate < fastest.estimate) fastest = runner;
      }
      if (fastest) runners.push({ lane, ...fastest });
      else row.skipped[lane] = `it has no ${job.operator} of this kind`;
    } catch (error) {
      row.failed[lane] = messageOf(error);
    }
  }

  const times = await takeTurns(runners, rounds);
  runners.forEach(({ lane }, i) => (row.times[lane] = times[i]));
  for (const attempt of prepared) await attempt.dispose?.();
  return row;
}

/**
 * @param {Settings} settings
 * @param {object} host
 * @param {Library} host.library
 * @param {Library} [host.baseline] another build of poolpack, to race against this one
 * @param {(name: string) => Promise<Record<string, Entrant>>} host.importPeer
 * @param {(line: string) => unknown} host.progress
 */
export async function runSuite(settings, host) {
  const runnable = MODULES.slice(MODULES.indexOf(host.library.detectTarget()));
  const chosen = settings.entrants;
  const subject = chosen.find((name) => runnable.some((target) => name.startsWith(target)));
  if (!subject) throw new Error(`No entrant is a module that runs here: ${runnable.join(', ')}.`);

  const filter = new RegExp(settings.filter);
  const races = settings.sets.flatMap((set) =>
    SETS[set](subject)
      .filter(({ job }) => filter.test(job.name))
      .map((race) => ({ set, race })),
  );

  /** @type {Map<string, Entrant | string>} */
  const entrants = new Map();
  const needed = races.flatMap(({ race }) => race.lanes.map(({ entrant }) => entrant));
  for (const name of new Set(needed)) {
    if (name === 'baseline' ? host.baseline : chosen.includes(name)) {
      entrants.set(name, await enter(name, { ...host, subject, runnable }));
    }
  }

  const sample = Math.max(settings.sample, CLOCK_STEPS * clockStep());
  /** @type {Record<string, Row[]>} */
  const sets = {};
  for (const [i, { set, race }] of races.entries()) {
    await host.progress(`[${i + 1}/${races.length}] ${set}: ${race.job.name}`);
    (sets[set] ??= []).push(await runRace(race, entrants, { rounds: settings.rounds, sample }));
  }
  return { subject, sample, sets };
}
