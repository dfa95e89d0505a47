/** @import { Attempt, Elements, Entrant, Job, JobOptions, Numbers } from '../../types.js' */
import { decodeBfloat16, decodeFloat16, spread } from '../inputs.js';

/** @typedef {typeof import('poolpack')} Library */
/** @typedef {Awaited<ReturnType<Library['load']>>} Instance */
/** @typedef {{ data: Numbers, shape: number[], dtype: string }} Tensor */
/** @typedef {number | Tensor | Record<string, Tensor>} Result */
/** @typedef {(input: Result | object, options: object) => Result} Operator */

/** The order in which the reference gives an operator's outputs. */
const OUTPUT_NAMES = ['values', 'indices', 'coordinates', 'min', 'max', 'minIndices', 'maxIndices'];

/** @type {(result: Tensor | Record<string, Tensor>) => result is Tensor} */
const isTensor = (result) => 'data' in result;

/** @type {(result: Result) => Numbers[]} */
export function outputsOf(result) {
  if (typeof result !== 'object') return [Float64Array.of(Number(result))];
  if (!isTensor(result)) {
    return OUTPUT_NAMES.flatMap((name) => (name in result ? outputsOf(result[name]) : []));
  }
  if (result.dtype.endsWith('int64')) return [Float64Array.from(result.data, Number)];
  if (result.dtype === 'bfloat16') return [decodeBfloat16(result.data)];
  return [result.dtype === 'float16' ? decodeFloat16(result.data) : result.data];
}

/** @type {(pp: Instance, operator: string) => Operator} */
export const operatorOf = (pp, operator) => Reflect.get(pp, operator).bind(pp);

/** @type {(pp: Instance, options: JobOptions) => Operator} */
function growAndFeather(pp, { feather, ...growth }) {
  const [grow, blur] = [operatorOf(pp, 'maxPool'), operatorOf(pp, 'averagePool')];
  const box = { window: feather, padding: 'same', layout: growth.layout };
  return (mask) => blur(grow(mask, growth), box);
}

/** @type {(job: Job, data: Elements) => object} */
function plainInput({ dtype, shape, view }, data) {
  if (!view)
    return shape.length === 1 && !(data instanceof Uint16Array) ? data : { data, shape, dtype };
  return {
    data: spread(data, shape, view),
    shape,
    dtype,
    strides: view.steps,
    offset: view.offset,
  };
}

/** @param {string} operator */
export const hasKnownSize = (operator) => operator !== 'findPeaks' && operator !== 'topP';

/**
 * Binds operators to one input: a plain one, or a resident copy and resident outputs.
 * @param {Instance} pp
 * @param {Job} job
 * @param {Elements} data
 * @param {boolean} resident
 */
function binder(pp, job, data, resident) {
  const plain = plainInput(job, data);
  /** @type {{ dispose(): void }[]} */
  const tensors = [];
  /** @type {(result: Omit<Tensor, 'data'>) => { data: Elements }} */
  const alloc = ({ dtype, shape }) => {
    const tensor = Reflect.get(pp, /** @type {string} */ ('alloc')).call(pp, dtype, shape);
    tensors.push(tensor);
    return tensor;
  };
  /** @type {(result: Tensor | Record<string, Tensor>) => object} */
  const allocLike = (result) =>
    isTensor(result)
      ? alloc(result)
      : Object.fromEntries(Object.entries(result).map(([name, t]) => [name, alloc(t)]));
  const copy = resident ? alloc(job) : undefined;
  copy?.data.set(data);

  return {
    /** @type {(operator: string, options: object) => () => Result} */
    bind(operator, options) {
      const call =
        operator === 'growAndFeather' ? growAndFeather(pp, job.options) : operatorOf(pp, operator);
      if (!copy) return () => call(plain, options);
      const result = call(plain, options);
      const takesOut = typeof result === 'object' && hasKnownSize(operator);
      const withOut = takesOut ? { ...options, out: allocLike(result) } : options;
      return () => call(copy, withOut);
    },
    dispose: () => tensors.forEach((tensor) => tensor.dispose()),
  };
}

/** @typedef {ReturnType<typeof binder>['bind']} Bind */

/** @type {(pp: Instance, bind: Bind, job: Job) => Attempt} */
function twoPools(pp, bind, { operator, options }) {
  const [first, second] = operator === 'opening' ? ['minPool', 'maxPool'] : ['maxPool', 'minPool'];
  const before = bind(first, { ...options, padding: 'same' });
  const [after, mirrored] = [operatorOf(pp, second), { ...options, padding: 'same-lower' }];
  const run = () => after(before(), mirrored);
  return { run, outputs: () => outputsOf(run()) };
}

/**
 * It is told the result's length, and looks up the probabilities for free.
 * @type {(bind: Bind, job: Job, k: number) => Attempt}
 */
function softmaxAndTopK(bind, { options: { temperature } }, k) {
  const [normalise, rank] = [bind('softmax', { temperature }), bind('topK', { k })];
  const run = () => [normalise(), rank()];
  const outputs = () => {
    const [[probabilities], [, indices]] = run().map(outputsOf);
    return [Float32Array.from(indices, (index) => probabilities[index]), indices];
  };
  return { run, outputs };
}

/** @type {(pp: Instance, resident: boolean) => Entrant} */
export const poolpack =
  (pp, resident) =>
  (job, { data }, expected) => {
    const { bind, dispose } = binder(pp, job, data, resident);
    if (job.inSteps) {
      const isTopP = job.operator === 'topP';
      const steps = isTopP
        ? softmaxAndTopK(bind, job, expected[0].length)
        : twoPools(pp, bind, job);
      return [{ ...steps, dispose }];
    }
    const run = bind(job.operator, job.options);
    return [{ run, outputs: () => outputsOf(run()), dispose }];
  };

/** @type {(pp: Instance, operator: string, input: number | object, options: object) => ((data?: Elements) => Result) & { dispose(): void }} */
export const prepare = (pp, ...call) =>
  Reflect.get(pp, /** @type {string} */ ('prepare')).call(pp, ...call);

/**
 * Each run is given a plain array other than the one that it was prepared with.
 * @type {(pp: Instance) => Entrant}
 */
export const prepared =
  (pp) =>
  (job, { data }) => {
    const plan = prepare(pp, job.operator, plainInput(job, data.slice().fill(0)), job.options);
    const run = () => plan(data);
    return [{ run, outputs: () => outputsOf(run()), dispose: () => plan.dispose() }];
  };
