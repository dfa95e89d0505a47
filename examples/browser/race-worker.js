// Runs the race off the page's thread. It posts a heat for each job, and then null.
/** @import { Failure } from './modules.js' */
/** @import { Job } from './race-jobs.js' */
import { tryModule } from './modules.js';
import { jobs, sharedJob } from './race-jobs.js';
import { time } from './timing.js';

/**
 * @typedef {{ name: string, failure: string, detail?: string }} Scratched
 * @typedef {{ name: string, call: () => ArrayLike<number> } | Scratched} Entrant
 * @typedef {{ name: string, ms: number } | Scratched} Lane
 * @typedef {{ title: string, lanes: Lane[] }} Heat The others are measured against the first lane.
 */

const TARGETS = /** @type {const} */ (['scalar', 'simd', 'relaxed-simd']);
const THREADS = [2, 4, 8].filter((count) => count <= Math.max(navigator.hardwareConcurrency, 2));
const ROUNDS = 9;

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => boolean} */
function equal(a, b) {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/**
 * @param {string} name
 * @param {{ pp: import('poolpack').Poolpack } | Failure} module
 * @param {Job['poolpack']} job
 * @param {ArrayLike<number>} expected
 * @returns {Entrant}
 */
function enter(name, module, job, expected) {
  if ('failure' in module) return { name, ...module };
  const call = job(module.pp);
  return equal(call(), expected) ? { name, call } : { name, failure: 'wrong result' };
}

/**
 * @param {string} title
 * @param {Entrant[]} entrants
 */
function runHeat(title, entrants) {
  // The entrants take turns and keep their best round, so that a busy moment spoils no one's time.
  const rounds = Array.from({ length: ROUNDS }, () =>
    entrants.map((entrant) => ('call' in entrant ? time(entrant.call) : NaN)),
  );
  /** @type {Lane[]} */
  const lanes = entrants.map((entrant, i) =>
    'call' in entrant
      ? { name: entrant.name, ms: Math.min(...rounds.map((round) => round[i])) }
      : entrant,
  );
  postMessage({ title, lanes });
}

const modules = await Promise.all(TARGETS.map((target) => tryModule(target)));
for (const { title, plain, poolpack } of jobs) {
  const expected = plain();
  runHeat(title, [
    { name: 'JavaScript', call: plain },
    ...modules.map((module, i) => enter(TARGETS[i], module, poolpack, expected)),
  ]);
}

const best = modules.flatMap((module) => ('pp' in module ? [module.pp] : [])).at(-1);
if (best) {
  const { title, poolpack } = sharedJob();
  const teams = await Promise.all(THREADS.map((count) => tryModule(best.info.target, count)));
  const alone = poolpack(best);
  const expected = alone();
  runHeat(title, [
    { name: '1 thread', call: alone },
    ...teams.map((team, i) => enter(`${THREADS[i]} threads`, team, poolpack, expected)),
  ]);
  for (const team of teams) if ('pp' in team) team.pp.dispose();
}
postMessage(null);
