// A stack overflow or a timeout can unwind a call at any point. The next one must find all in order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { load } from 'poolpack';

const data = Float32Array.from({ length: 120 * 120 }, (_, i) => Math.sin(i));
const image = { data, shape: [120, 120] };
const CALLS = [
  (pp) => pp.maxPool(image, { window: [9, 9], padding: 'same' }),
  (pp) => pp.topK(data, { k: 3000 }),
  (pp) => pp.findPeaks(image, { window: [1, 3] }),
];

/** Runs `interrupt(call)` for each call, then checks results, tensors and the free memory. */
async function survives(interrupt) {
  const pp = await load();
  const kept = pp.alloc('int16', [100]);
  kept.data.fill(7);
  function state() {
    const results = CALLS.map((call) => call(pp));
    const probe = pp.alloc('uint8', [1 << 20]);
    const frontier = probe.data.byteOffset;
    probe.dispose();
    return { results, frontier, kept: kept.data.slice(), tensors: pp.memory().tensors };
  }
  const before = state();
  for (const call of CALLS) interrupt(() => call(pp));
  assert.deepEqual(state(), before);
}

test('an instance recovers from stack overflows at every depth of a call', () =>
  survives((call) => {
    let overflows = 0;
    // Each failure is tried again with one more frame of room.
    function descend() {
      try {
        return descend();
      } catch (error) {
        assert.ok(error instanceof RangeError);
        overflows++;
        return call();
      }
    }
    for (let round = 0; round < 4; round++) descend();
    assert.ok(overflows > 16, `${overflows} overflows`);
  }));

test('an instance recovers from timeouts', () =>
  survives((call) => {
    for (let round = 0; round < 30; round++) {
      const endless = () => runInNewContext('for (;;) call();', { call }, { timeout: 2 });
      assert.throws(endless, { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
    }
  }));
