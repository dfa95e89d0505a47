// The entrants that need no library.
/** @import { Attempt, Entrant, Job } from '../../types.js' */
/** @import { Loops } from '../loops/types.js' */

/** @type {Record<string, string>} */
const LOOP_FILES = {
  maxPool: 'pooling',
  minPool: 'pooling',
  averagePool: 'pooling',
  argMaxPool: 'pooling',
  findPeaks: 'fused',
  labelMap: 'fused',
  envelope: 'fused',
};

let copies = 0;

/**
 * Each loop comes from a fresh copy of its module. The engine then compiles it for one array type
 * and one operator, as it would a loop written for that job alone.
 * @param {Job} job
 * @returns {Promise<Loops[string]>}
 */
async function freshLoops({ operator, options }) {
  const isRecipe = 'ignore' in options || 'feather' in options;
  const usual = isRecipe ? 'recipes' : (LOOP_FILES[operator] ?? 'reduction');
  const file = 'minCount' in options ? 'rolling' : usual;
  return (await import(`../loops/${file}.js?copy=${copies++}`)).LOOPS[operator];
}

/** @type {(...args: Parameters<Entrant>) => Promise<Attempt[]>} */
export async function plainJavaScript(job, { data, values }) {
  const elements = job.dtype === 'float16' ? values : data;
  const attempts = [];
  for (const i of (await freshLoops(job)).keys()) {
    const loop = (await freshLoops(job))[i](job);
    if (!loop) continue;
    const run = () => loop(elements);
    // Math.round takes a negative tie toward zero.
    attempts.push({ run, outputs: run, slack: job.dtype.startsWith('int') ? 0.5 : 0 });
  }
  return attempts;
}

/** @type {Entrant} */
export function copy(_, { data }) {
  const target = data.slice().fill(0);
  const run = () => {
    target.set(data);
    return [target];
  };
  return [{ run, outputs: run, expected: [data] }];
}

/** Two pages of Wasm memory: 128 KiB. */
const staging = new Uint8Array(new WebAssembly.Memory({ initial: 2 }).buffer);

/**
 * A round trip with no kernel: the input goes through a staging area, and new results are filled
 * from it. It computes nothing, so there is nothing to check.
 * @type {Entrant}
 */
export function floor({ operator }, { data }, expected) {
  const input = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const firstIndices = /^(argM..|labelMap)$/.test(operator) ? 0 : operator === 'envelope' ? 2 : 1;
  const sizes = expected.map(
    ({ length }, n) => length * (n < firstIndices ? data.BYTES_PER_ELEMENT : 4),
  );
  const run = () => {
    for (let at = 0; at < input.length; at += staging.length) {
      staging.set(input.subarray(at, at + staging.length));
    }
    return sizes.map((size) => {
      const result = new Uint8Array(size);
      for (let at = 0; at < size; at += staging.length)
        result.set(staging.subarray(0, size - at), at);
      return result;
    });
  };
  return [{ run, outputs: run, expected: [] }];
}
