/** @import { Elements, Entrant, Job, JobOptions, Numbers } from '../../types.js' */
import { decodeFloat16, spread } from '../inputs.js';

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
  if (typeof result === 'number') return [Float64Array.of(result)];
  if (!isTensor(result)) {
    return OUTPUT_NAMES.flatMap((name) => (name in result ? outputsOf(result[name]) : []));
  }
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
  if (!view) return shape.length === 1 && dtype !== 'float16' ? data : { data, shape, dtype };
  return {
    data: spread(data, shape, view),
    shape,
    dtype,
    strides: view.steps,
    offset: view.offset,
  };
}

/** @type {(pp: Instance, resident: boolean) => Entrant} */
export const poolpack =
  (pp, resident) =>
  (job, { data }) => {
    const { operator, dtype, shape, options } = job;
    const call =
      operator === 'growAndFeather' ? growAndFeather(pp, options) : operatorOf(pp, operator);
    const plain = plainInput(job, data);
    if (!resident) {
      const run = () => call(plain, options);
      return [{ run, outputs: () => outputsOf(run()) }];
    }

    /** @type {(dtype: string, shape: number[]) => { data: Elements, dispose(): void }} */
    const alloc = Reflect.get(pp, /** @type {string} */ ('alloc')).bind(pp);
    const input = alloc(dtype, shape);
    input.data.set(data);
    /** @type {{ dispose(): void }[]} */
    const tensors = [input];
    /** @type {(result: Tensor | Record<string, Tensor>) => object} */
    const allocLike = (result) => {
      if (!isTensor(result)) {
        return Object.fromEntries(Object.entries(result).map(([name, t]) => [name, allocLike(t)]));
      }
      const tensor = alloc(result.dtype, result.shape);
      tensors.push(tensor);
      return tensor;
    };
    const result = call(plain, options);
    const takesOut = typeof result !== 'number' && operator !== 'findPeaks';
    const withOut = takesOut ? { ...options, out: allocLike(result) } : options;
    const run = () => call(input, withOut);
    const dispose = () => tensors.forEach((tensor) => tensor.dispose());
    return [{ run, outputs: () => outputsOf(run()), dispose }];
  };
