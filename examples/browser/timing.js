// Times calls, and writes the times out.

const ROUND_MS = 20;

/**
 * Milliseconds a call. Browsers blur their clocks, so it takes many calls to tell.
 * @param {() => unknown} call
 */
export function time(call) {
  const start = performance.now();
  for (let calls = 1; ; calls++) {
    call();
    const elapsed = performance.now() - start;
    if (elapsed >= ROUND_MS) return elapsed / calls;
  }
}

/** @param {number} ms */
export const duration = (ms) => `${Number(ms.toPrecision(2))} ms`;
