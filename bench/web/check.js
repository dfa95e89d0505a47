/** @import { Job, Numbers } from '../types.js' */

/**
 * How far a result may be from poolpack's. Inputs are at most 1 in size, or integers.
 * @param {Job} job
 */
function tolerance({ operator, dtype }) {
  // Looser than poolpack's own bound, since some peers sum a long row in float32.
  if (operator === 'softmax') return { absolute: 0, relative: 1e-3 };
  if (['averagePool', 'stdPool', 'reduceMean', 'growAndFeather'].includes(operator)) {
    return {
      absolute: dtype.startsWith('float') || operator === 'reduceMean' ? 1e-5 : 0.501,
      relative: 0,
    };
  }
  return undefined;
}

/**
 * Throws at the first difference.
 * @param {Job} job
 * @param {Numbers[]} outputs
 * @param {Numbers[]} expected
 */
export function check(job, outputs, expected, slack = 0) {
  const allowed = tolerance(job);
  expected.forEach((wanted, n) => {
    const got = outputs[n];
    if (got?.length !== wanted.length) {
      throw new Error(`output ${n} has ${got?.length} elements, not ${wanted.length}`);
    }
    for (let i = 0; i < wanted.length; i++) {
      if (Object.is(got[i], wanted[i])) continue;
      if (allowed && Number.isFinite(wanted[i])) {
        const bound = slack + allowed.absolute + allowed.relative * Math.abs(wanted[i]);
        if (Math.abs(got[i] - wanted[i]) <= bound) continue;
      }
      throw new Error(`element ${i} of output ${n} is ${got[i]}, not ${wanted[i]}`);
    }
  });
}
