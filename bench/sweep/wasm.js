// The Wasm end of runner.js. Usage: node wasm.js DIST [TARGET]
/** @import { Call } from './calls.js' */
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

import { importLibrary } from '../engines.js';
import { hasKnownSize, operatorOf, prepare } from '../web/entrants/poolpack.js';
import { product } from '../web/geometry.js';
import { ARRAYS, uniformSource } from '../web/inputs.js';

const [dist, name = 'auto'] = process.argv.slice(2);
const library = await importLibrary(dist);
const load = (threads = 1) =>
  library.load({ target: /** @type {'auto'} */ (name), ...(threads > 1 && { threads }) });

/**
 * An instance that stays warm, for each number of threads.
 * @type {ReturnType<typeof load>[]}
 */
const instances = [];

/** @param {number[]} shape */
function maskOf(shape) {
  const uniform = uniformSource(0x6b43a9b5);
  return { data: new Uint8Array(product(shape)).map(() => Number(uniform() < 0.5)), shape };
}

/** @type {(result: number | bigint | string | object) => number} */
function countOf(result) {
  if (typeof result === 'number' || typeof result === 'bigint') return 1;
  if (typeof result === 'string') return 0;
  if ('shape' in result) return product(/** @type {number[]} */ (result.shape));
  return Object.values(result).reduce((sum, part) => sum + countOf(part), 0);
}

/** @param {Call & { file: string, extent: number, patience: number }} call */
async function answer(call) {
  const { operator, dtype, shape, view, options, threads = 1, file, extent, patience } = call;
  const warm = await (instances[threads] ??= load(threads));
  const data = Reflect.construct(ARRAYS[dtype], [
    new Uint8Array(readFileSync(file)).buffer,
    0,
    extent,
  ]);
  /** @type {number | object} */
  let input = { data, shape, dtype, ...(view && { strides: view.steps, offset: view.offset }) };
  if (options.mask) options.mask = maskOf(/** @type {number[]} */ (options.mask));
  if (options.ignore) options.ignore = Number(options.ignore);
  if (operator === 'maxUnpool') {
    const { outputSize, fill, ...pooling } = options;
    input = operatorOf(warm, 'argMaxPool')(input, pooling);
  }

  // Wasm memory never shrinks, so only a fresh instance shows what one call takes.
  const fresh = await load(threads);
  const first = performance.now();
  const out = operatorOf(fresh, operator)(input, options);
  let best = performance.now() - first;

  const { bytes } = fresh.memory();
  if (threads > 1) fresh.dispose();

  const takesOut = typeof out === 'object' && operator !== 'fill' && hasKnownSize(operator);
  const [compute, all] = [operatorOf(warm, operator), takesOut ? { ...options, out } : options];
  const plan = call.prepared && prepare(warm, operator, input, all);
  const until = performance.now() + patience;
  for (let calls = 0; calls < 3 ? best < 100 || calls < 1 : performance.now() < until; calls++) {
    const start = performance.now();
    if (plan) plan();
    else compute(input, all);
    best = Math.min(best, performance.now() - start);
  }
  plan?.dispose();
  return [best, countOf(input) + countOf(out), bytes];
}

console.log('ready');
for await (const line of createInterface(process.stdin)) {
  await answer(JSON.parse(line)).then(
    (figures) => console.log('ok', figures.join(' ')),
    (error) => console.log('failed', String(error).replaceAll('\n', ' ')),
  );
}
