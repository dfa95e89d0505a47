/** @import { Entrant, Numbers } from '../../types.js' */
import { decodeFloat16 } from '../inputs.js';

/** @typedef {typeof import('poolpack')} Library */
/** @typedef {Awaited<ReturnType<Library['load']>>} Instance */
/** @typedef {{ data: Numbers, shape: number[], dtype: 'float32' }} Tensor */
/** @typedef {number | Tensor | Record<string, Tensor>} Result */

/** The order in which the reference gives an operator's outputs. */
const OUTPUT_NAMES = ['values', 'indices', 'coordinates', 'min', 'max'];

/** @type {(result: Tensor | Record<string, Tensor>) => result is Tensor} */
const isTensor = (result) => 'data' in result;

/** @type {(result: Result) => Numbers[]} */
function outputsOf(result) {
  if (typeof result === 'number') return [Float64Array.of(result)];
  if (!isTensor(result)) {
    return OUTPUT_NAMES.flatMap((name) => (name in result ? outputsOf(result[name]) : []));
  }
  return [result.data instanceof Uint16Array ? decodeFloat16(result.data) : result.data];
}

/** @type {(pp: Instance, resident: boolean) => Entrant} */
export const poolpack =
  (pp, resident) =>
  ({ operator, dtype, shape, options }, { data }) => {
    /** @type {(input: object, options: object) => Result} */
    const call = Reflect.get(pp, operator).bind(pp);
    const plain = shape.length === 1 && dtype !== 'float16' ? data : { data, shape, dtype };
    if (!resident) {
      const run = () => call(plain, options);
      return [{ run, outputs: () => outputsOf(run()) }];
    }

    const input = pp.alloc(dtype, shape);
    input.data.set(data);
    /** @type {{ dispose(): void }[]} */
    const tensors = [input];
    /** @type {(result: Tensor | Record<string, Tensor>) => object} */
    const allocLike = (result) => {
      if (!isTensor(result)) {
        return Object.fromEntries(Object.entries(result).map(([name, t]) => [name, allocLike(t)]));
      }
      const tensor = pp.alloc(result.dtype, result.shape);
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
