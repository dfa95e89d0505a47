// The two kinds of race, for the files that list the sets.
/** @import { Job, Race } from '../types.js' */

/** A job's options are those of one operator, which `JobOptions` cannot say. */
export const asJobs = (/** @type {object[]} */ jobs) => /** @type {Job[]} */ (jobs);

/**
 * Several entrants on each job.
 * @type {(jobs: Job[], entrants: string[]) => Race[]}
 */
export const contests = (jobs, entrants) =>
  jobs.map((job) => ({
    job,
    lanes: [...new Set(entrants)].map((entrant) => ({ name: entrant, entrant, job })),
  }));

/**
 * One entrant on several forms of each job.
 * @type {(jobs: Job[], entrant: string, forms: (job: Job) => Record<string, Job>) => Race[]}
 */
export const comparisons = (jobs, entrant, forms) =>
  jobs.map((job) => ({
    job,
    lanes: Object.entries(forms(job)).map(([name, form]) => ({ name, entrant, job: form })),
  }));

/** @param {string} entrant */
export const moduleOf = (entrant) => entrant.split('/')[0];

/** A module's round trip and its resident mode. */
export const bothModes = (/** @type {string} */ entrant) => [
  moduleOf(entrant),
  `${moduleOf(entrant)}/resident`,
];

/** The same on an instance with two threads. */
export const threadedModes = (/** @type {string} */ entrant) => [
  `${moduleOf(entrant)}/2-threads`,
  `${moduleOf(entrant)}/2-threads/resident`,
];

/** @type {(job: Job, options: object) => Job} */
export const withOptions = (job, options) => ({ ...job, options: { ...job.options, ...options } });
