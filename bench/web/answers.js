// The result that every element of every entrant must match. poolpack gives it, since the tests'
// reference would take hours over whole jobs, and that reference checks a sample of it.
/** @import { Expected } from '../../tests/js/support/reference.mjs' */
/** @import { Job, Solver } from '../types.js' */
/** @import { Instance } from './entrants/poolpack.js' */
import { reference } from '../../tests/js/support/reference.mjs';
import { operatorOf, outputsOf } from './entrants/poolpack.js';
import { product } from './geometry.js';

const SAMPLES = 200;

/**
 * Both ends, and positions between them that keep no step with any axis.
 * @param {number} length
 */
function sampleOf(length) {
  if (length <= SAMPLES) return Array(length).keys();
  const scattered = Array.from({ length: SAMPLES }, (_, i) => ((i * Math.SQRT2) % 1) * length);
  return [...scattered.map(Math.floor), length - 1];
}

/** @type {(pp: Instance, job: Pick<Job, 'operator' | 'dtype' | 'shape'>, data: object, options: object) => ReturnType<Solver>} */
function vouchedFor(pp, { operator, dtype, shape }, data, options) {
  const input = { data, shape, dtype };
  const outputs = outputsOf(operatorOf(pp, operator)(input, options));
  const wanted = reference[operator](input, options);
  const parts = /** @type {Expected[]} */ ('at' in wanted ? [wanted] : Object.values(wanted));
  parts.forEach((part, n) => {
    const [got, length] = [outputs[n], product(part.shape)];
    if (got.length !== length) throw new Error(`output ${n} has not ${length} elements`);
    for (const i of sampleOf(length)) {
      const [exact, slack = 0] = part.at(i);
      const value = Number(exact);
      if (Object.is(got[i], value) || (slack > 0 && Math.abs(got[i] - value) <= slack)) continue;
      throw new Error(`element ${i} of output ${n} is ${got[i]}; the reference has ${value}`);
    }
  });
  return outputs;
}

/** @type {(pp: Instance) => Solver} */
export const solver = (pp) => (job, data) => {
  const { feather, ...options } = job.options;
  if (!feather) {
    return vouchedFor(pp, job, data, job.padsSame ? { ...options, padding: 'same' } : options);
  }
  const [grown] = vouchedFor(pp, { ...job, operator: 'maxPool' }, data, options);
  const box = { window: feather, padding: 'same', layout: options.layout };
  return vouchedFor(pp, { ...job, operator: 'averagePool' }, grown, box);
};
