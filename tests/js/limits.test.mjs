// Past a limit the refusal allocates nothing; below it, only the elements touched cost anything.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

const MOST = 2 ** 31 - 1;
const three = Float32Array.of(1, 6, 2);
const square = { data: Float32Array.of(1, 6, 2, 3), shape: [2, 2] };

/** Runs each call, and checks that neither the Wasm memory nor JavaScript's arrays grew much. */
async function inNoMemory(calls, check) {
  const pp = await load();
  const before = [pp.memory().bytes, process.memoryUsage().arrayBuffers];
  for (const call of calls) {
    check(() => call(pp), String(call));
    assert.equal(pp.memory().bytes, before[0], String(call));
    assert.ok(process.memoryUsage().arrayBuffers < before[1] + 2 ** 20, String(call));
  }
}

test('sizes past a limit are refused', () =>
  inNoMemory(
    [
      (pp) => pp.alloc('uint8', [65536, 65536]),
      (pp) => pp.alloc('float32', [2 ** 30]),
      (pp) => pp.alloc('uint8', [MOST]),
      (pp) => pp.alloc('uint8', Array(9).fill(1)),
      (pp) => pp.reduceMax({ data: three, shape: Array(2 ** 32 - 1) }),
      (pp) => pp.reduceMax({ data: new Float32Array(), shape: [65536, 65536] }),
      (pp) => pp.reduceMax({ data: new Float32Array(), shape: [MOST, 0, MOST] }, { axes: 1 }),
      (pp) => pp.pad(square, { padding: [32767, 32767] }),
      (pp) => pp.pad(three, { padding: [MOST] }),
      (pp) => pp.maxPool(square, { window: [65536, 65536], padding: 'same' }),
      (pp) => pp.maxPool(three, { window: [2 ** 32 + 1], strides: 1 }),
      (pp) => pp.adaptiveMaxPool(square, { outputSize: [65536, 65536] }),
      (pp) => pp.envelope(square, { buckets: MOST }),
      (pp) =>
        pp.labelMap({ data: three, shape: [3, 1, 1] }, { size: [65536, 65536], layout: 'nchw' }),
      (pp) => pp.fill(three, { value: 0, start: [MOST], size: [MOST] }),
    ],
    (call, label) => assert.throws(call, RangeError, label),
  ));

test('a huge window, stride or padding on a small input is a small job', () =>
  inNoMemory(
    [
      (pp) => pp.maxPool(three, { window: [MOST], padding: 'same' }).data[0],
      (pp) => pp.maxPool(square, { window: [46340, 46340], padding: 'same' }).data[3],
      (pp) => pp.maxPool(three, { window: [2], strides: MOST }).data[0],
      (pp) => pp.maxPool(three, { window: [3], dilations: 1e9, padding: 'same' }).data[1],
      (pp) => pp.averagePool(three, { window: [MOST], padding: 'same' }).data[0] * 2,
      (pp) => pp.argMaxPool(three, { window: [2e9], padding: 1e9, strides: 2e9 }).values.data[0],
      (pp) => pp.findPeaks(three, { window: [MOST], limit: MOST }).values.data[0],
      (pp) => pp.envelope(three, { bucketSize: MOST }).max.data[0],
    ],
    (call, label) => assert.equal(call(), 6, label),
  ));

test('overlapping windows of bytes may sum to more than 2^31', async () => {
  const pp = await load();
  const white = { data: new Uint8Array(13_000 * 1001).fill(255), shape: [13_000, 1001] };
  const { data } = pp.averagePool(white, { window: [13_000, 1000], strides: 1 });
  assert.deepEqual([...data], [255, 255]);
});

test('an array of 2^31 elements is refused', async () => {
  const pp = await load();
  assert.throws(() => pp.reduceMax(new Uint8Array(2 ** 31)), /RangeError: .*2\^31.*2147483648/);
});
