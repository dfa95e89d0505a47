// The two entrants that need no library.
/** @import { Attempt, Entrant } from '../../types.js' */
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
 * @param {string} operator
 * @returns {Promise<Loops[string]>}
 */
async function freshLoops(operator) {
  const file = `../loops/${LOOP_FILES[operator] ?? 'reduction'}.js?copy=${copies++}`;
  return (await import(file)).LOOPS[operator];
}

/** @type {(...args: Parameters<Entrant>) => Promise<Attempt[]>} */
export async function plainJavaScript(job, { data, values }) {
  const elements = job.dtype === 'float16' ? values : data;
  const attempts = [];
  for (const i of (await freshLoops(job.operator)).keys()) {
    const loop = (await freshLoops(job.operator))[i](job);
    if (!loop) continue;
    const run = () => loop(elements);
    attempts.push({ run, outputs: run });
  }
  return attempts;
}

/** @type {Entrant} */
export function copy(_, { data }) {
  const target = data.map(() => 0);
  const run = () => {
    target.set(data);
    return [target];
  };
  return [{ run, outputs: run, expected: [data] }];
}
