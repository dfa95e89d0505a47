// The expected result of any job, missing data included.
/** @import { Job, Numbers } from '../types.js' */

/** @typedef {typeof import('./reference.js').REFERENCE} References */

/**
 * An integer average never equals `ignore`. The margin is for the error of `mean`.
 * @type {(mean: number, ignore: number) => number}
 */
function steppedOff(mean, ignore) {
  if (Number.isNaN(mean) || Math.abs(mean - ignore) > 0.5 + 1e-6) return mean;
  return mean < ignore - 1e-6 ? ignore - 1 : ignore + 1;
}

/**
 * Works out a job with `ignore` from jobs without it, on data whose gaps hold something that cannot
 * count. The data must have no infinities of its own.
 * @type {(references: References, job: Job, values: Float32Array, ignore: number) => Numbers[]}
 */
function ignoring(references, job, values, ignore) {
  const isGap = (/** @type {number} */ x) => x === ignore || Object.is(x, ignore);
  /** @type {(filler: number, operator?: string) => Numbers[]} */
  const filled = (filler, operator = job.operator) =>
    references[operator](
      job,
      values.map((x) => (isGap(x) ? filler : x)),
    );
  /** @type {(output: Numbers, winners: Numbers, nothing: number) => Numbers} */
  const orElse = (output, winners, nothing) =>
    new Float64Array(output).map((x, i) => (Number.isFinite(winners[i]) ? x : nothing));
  /** @type {(outputs: Numbers[]) => Numbers[]} */
  const finish = ([best, ...indices]) => [
    orElse(best, best, ignore),
    ...indices.map((output) => orElse(output, best, -1)),
  ];

  switch (job.operator) {
    case 'averagePool':
    case 'reduceMean': {
      const [shares] = references[job.operator](
        job,
        values.map((x) => Number(!isGap(x))),
      );
      const means = filled(0)[0].map((mean, i) => mean / shares[i]);
      const rounds = job.operator === 'averagePool' && !job.dtype.startsWith('float');
      return finish([rounds ? means.map((mean) => steppedOff(mean, ignore)) : means]);
    }
    case 'argMax':
      return finish([...filled(-Infinity, 'reduceMax'), ...filled(-Infinity)]).slice(1);
    case 'envelope': {
      const [low, high] = [Infinity, -Infinity].map((filler, side) =>
        finish(filled(filler).filter((_, n) => n % 2 === side)),
      );
      return low.flatMap((output, n) => [output, high[n]]);
    }
    default:
      return finish(filled(/min/i.test(job.operator) ? Infinity : -Infinity));
  }
}

/** @type {(job: Job, values: Float32Array) => Promise<Numbers[]>} */
export async function answer(job, values) {
  // With a copy of the module for each operator, the engine inlines what the folds call.
  /** @type {References} */
  const references = (await import(`./reference.js?for=${job.operator}`)).REFERENCE;
  const { ignore } = job.options;
  return ignore === undefined
    ? references[job.operator](job, values)
    : ignoring(references, job, values, ignore);
}
