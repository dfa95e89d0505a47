// The sweep's calls: those of the tests' generator, on some kind of data, and perhaps on a view.
/** @import { Random } from '../../tests/js/support/random.mjs' */
/** @import { Dtype, View } from '../types.js' */
import { drawCall, OPERATORS, takesIgnore } from '../../tests/js/support/calls.mjs';
import { createRandom } from '../../tests/js/support/random.mjs';
import { hasKnownSize } from '../web/entrants/poolpack.js';
import { denseSteps, product } from '../web/geometry.js';
import { FLOAT_KINDS, KINDS } from './data.js';

/**
 * `kind` is a key of `KINDS`. An `ignore` of NaN is text.
 * @typedef {ReturnType<typeof drawCall> & { dtype: Dtype, kind: string, view?: View, prepared?: true, threads?: number }} Call
 */

const DRAWS = [...OPERATORS, 'maxPool', 'averagePool', 'envelope'];

/**
 * A crop, one channel of three, a flip, or a transposition. It reaches over at most three times its
 * own elements.
 * @type {(random: Random, shape: number[]) => View}
 */
function viewOf({ int, pick, upTo }, shape) {
  const [dense, axis] = [denseSteps(shape), int(0, shape.length - 1)];
  const wider = denseSteps(shape.with(axis, shape[axis] + upTo(shape[axis])));
  return pick([
    { steps: wider, offset: wider[axis] },
    { steps: wider, offset: 0 },
    { steps: dense.map((step) => 3 * step), offset: 1 },
    { steps: dense.with(axis, -dense[axis]), offset: (shape[axis] - 1) * dense[axis] },
    { steps: denseSteps(shape.toReversed()).reverse(), offset: 0 },
  ]);
}

/**
 * The elements that a call's input array must have.
 * @param {Call} call
 */
export const extentOf = ({ shape, view }) =>
  view?.steps.reduce((sum, step, i) => sum + Math.max(step, 0) * (shape[i] - 1), view.offset + 1) ??
  product(shape);

/**
 * A call depends on nothing but these arguments, so any one can be made again.
 * @type {(settings: { seed: number, elements: number }, number: number) => Call}
 */
export function makeCall({ seed, elements }, number) {
  const random = createRandom(seed, number);
  const { operator, dtype, shape, options } = drawCall(random, random.pick(DRAWS), { elements });
  const isFloat = dtype.includes('float');
  const kinds = Object.keys(KINDS).filter((kind) => isFloat || !FLOAT_KINDS.includes(kind));
  const kind = random.chance(0.4) ? 'random' : random.pick(kinds);
  if (takesIgnore(operator) && random.chance(0.25)) {
    options.ignore = kind.includes('NaN') ? 'NaN' : 0;
  }
  const view = operator !== 'maxUnpool' && random.maybe(0.2, { view: viewOf(random, shape) });
  const how = {
    ...(hasKnownSize(operator) && random.maybe(0.2, { prepared: /** @type {const} */ (true) })),
    ...random.maybe(0.15, { threads: 2 }),
  };
  return { operator, dtype: /** @type {Dtype} */ (dtype), shape, kind, ...view, ...how, options };
}
