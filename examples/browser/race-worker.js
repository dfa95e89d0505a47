// Runs the race off the page's thread. It posts a heat for each job, and then null.
import { tryModule } from './modules.js';
import { jobs } from './race-jobs.js';
import { time } from './timing.js';

/**
 * @typedef {{ name: string, ms: number } | { name: string, failure: string, detail?: string }} Lane
 * @typedef {{ title: string, lanes: Lane[] }} Heat The first lane is plain JavaScript.
 */

const TARGETS = /** @type {const} */ (['scalar', 'simd', 'relaxed-simd']);
const ROUNDS = 9;

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => boolean} */
const equal = (a, b) => a.length === b.length && Array.from(a).every((value, i) => value === b[i]);

const modules = await Promise.all(TARGETS.map(tryModule));

for (const { title, plain, poolpack } of jobs) {
  const expected = plain();
  const entrants = [
    { name: 'JavaScript', call: plain },
    ...modules.map((module, i) => {
      const name = TARGETS[i];
      if ('failure' in module) return { name, ...module };
      const call = poolpack(module.pp);
      return equal(call(), expected) ? { name, call } : { name, failure: 'wrong result' };
    }),
  ];

  // The entrants take turns and keep their best round, so that a busy moment spoils no one's time.
  const rounds = Array.from({ length: ROUNDS }, () =>
    entrants.map(({ call }) => (call ? time(call) : NaN)),
  );
  /** @type {Lane[]} */
  const lanes = entrants.map((entrant, i) =>
    entrant.call
      ? { name: entrant.name, ms: Math.min(...rounds.map((round) => round[i])) }
      : entrant,
  );
  postMessage({ title, lanes });
}
postMessage(null);
