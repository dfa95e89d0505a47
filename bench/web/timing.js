/** @import { Attempt } from '../types.js' */

/**
 * Engines optimise hot code in the background, so a warm-up needs both calls and time. Long calls,
 * of which the check has made one already, stop at `enough` milliseconds.
 */
const WARM_UP = { batches: 3, milliseconds: 60, enough: 120 };

/** Keeps each result reachable, so that no engine can drop the work. */
const sink = { result: /** @type {unknown} */ (undefined) };

/** The clock's step in milliseconds. Browsers coarsen it on purpose. */
export function clockStep() {
  let step = Infinity;
  for (let ticks = 0, last = performance.now(); ticks < 10;) {
    const now = performance.now();
    if (now === last) continue;
    step = Math.min(step, now - last);
    last = now;
    ticks++;
  }
  return step;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The milliseconds that a batch of calls takes. Only asynchronous attempts pay for an `await`.
 * @param {Attempt} attempt
 * @param {number} calls
 */
async function timeBatch({ run }, calls) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) {
    sink.result = run();
    if (sink.result instanceof Promise) await sink.result;
  }
  return performance.now() - start;
}

/**
 * Runs an attempt until it is warm, and finds how many calls fill a sample.
 * @param {Attempt} attempt
 * @param {number} sample milliseconds
 */
export async function warmUp(attempt, sample) {
  let calls = 1;
  let estimate = Infinity;
  for (let batches = 0, spent = 0; batches < WARM_UP.batches || spent < WARM_UP.milliseconds;) {
    const elapsed = await timeBatch(attempt, calls);
    spent += elapsed;
    if (elapsed < sample / 2) {
      calls *= 2;
    } else {
      estimate = Math.min(estimate, elapsed / calls);
      batches++;
      if (spent > WARM_UP.enough) break;
    }
  }
  return { attempt, estimate, calls: Math.ceil(sample / estimate) };
}

/**
 * The bytes that a call of a warm attempt leaves on the heap. A collection spoils few batches.
 * @type {(attempt: Attempt, heapBytes: () => number) => Promise<number>}
 */
export async function weighGarbage(attempt, heapBytes) {
  const calls = 10_000;
  const samples = [];
  for (let batch = 0; batch < 15; batch++) {
    const before = heapBytes();
    await timeBatch(attempt, calls);
    samples.push(heapBytes() - before);
  }
  // Rounding down drops what the measuring itself leaves.
  return Math.floor(median(samples.filter((bytes) => bytes >= 0)) / calls);
}

/** @typedef {Awaited<ReturnType<typeof warmUp>>} Runner */

/**
 * Times the runners in turns, and gives each one's median milliseconds for a call.
 * @param {(Runner & { brief?: boolean })[]} runners a brief one sits out three rounds in four
 * @param {number} rounds
 */
export async function takeTurns(runners, rounds) {
  const samples = runners.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < runners.length; turn++) {
      // Alternate rounds run backwards, so that nobody always inherits the same garbage.
      const index = round % 2 ? runners.length - 1 - turn : turn;
      const { attempt, calls, brief } = runners[index];
      if (brief && round % 4 > 0) continue;
      // The last runner has emptied the caches, which a short call would notice.
      if (calls > 1) await timeBatch(attempt, 1);
      samples[index].push((await timeBatch(attempt, calls)) / calls);
    }
  }
  return samples.map(median);
}
