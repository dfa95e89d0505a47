// Plain arrays pass through a small staging area, however large they are.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS, run, takesOut } from './support/cases.mjs';
import { assertMatches, dirty, mapTensors, toResident } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

const MIB = 2 ** 20;
const manyTiles = OPERATORS.flatMap((operator) =>
  casesOf(operator, { count: 2, elements: 90_000 }),
);

onEveryVariant((pp) => {
  test('tensors of many tiles equal the reference', () => {
    for (const one of manyTiles) assertMatches(run(pp, one), one.want, one.label);
  });
});

test('repeating a call never grows the memory', async () => {
  for (const one of manyTiles) {
    const { operator, options, label } = one;
    const pp = await load();
    const input = mapTensors(one.input, (x) => toResident(pp, x));
    const out = takesOut(one) && { out: mapTensors(one.want, (x) => toResident(pp, dirty(x))) };
    for (const call of [() => run(pp, one), () => pp[operator](input, { ...options, ...out })]) {
      call();
      const { bytes } = pp.memory();
      for (let i = 0; i < 12; i++) call();
      assert.equal(pp.memory().bytes, bytes, label);
    }
  }
});

test('repeating a findPeaks never grows the memory, however many peaks it finds', async () => {
  for (const peaks of [1000, 100_000, 700_000]) {
    const pp = await load();
    const teeth = Float32Array.from({ length: 2 * peaks }, (_, i) => (i % 2) * i);
    const find = () => pp.findPeaks(teeth, { window: [3] });
    assert.deepEqual(find().values.shape, [peaks]);
    const { bytes } = pp.memory();
    for (let i = 0; i < 3; i++) find();
    assert.equal(pp.memory().bytes, bytes, `${peaks} peaks`);
  }
});

test('softmax may write over its input, across tiles too', async () => {
  const pp = await load();
  for (const operator of ['softmax', 'logSoftmax']) {
    for (const [shape, axis] of [
      [[5], 0],
      [[500_000], 0],
      [[100_000, 5], 0],
      [[700, 700], 1],
      [[1_100_000], 0],
      [[2200, 500], 0],
    ]) {
      const data = Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, (_, i) => Math.sin(i));
      const plain = { data, shape, dtype: 'float32' };
      for (const x of [toResident(pp, plain), plain]) {
        const want = pp[operator](x, { axis }).data;
        assert.deepEqual(pp[operator](x, { axis, out: x }).data, want);
      }
    }
  }
});

test('softmax holds its bound on an axis that is staged in chunks', async () => {
  const pp = await load();
  for (const shape of [
    [1_100_000, 1],
    [2200, 500],
  ]) {
    const [length, columns] = shape;
    const data = Float32Array.from({ length: length * columns }, (_, i) => 9 * Math.sin(i));
    const sums = new Float64Array(columns);
    data.forEach((x, i) => (sums[i % columns] += Math.exp(x)));
    const isWrong = (got, i) =>
      !(Math.abs((got * sums[i % columns]) / Math.exp(data[i]) - 1) < 1e-5);
    const result = pp.softmax({ data, shape }, { axis: 0 });
    assert.deepEqual(result.shape, shape);
    assert.equal(result.data.findIndex(isWrong), -1, `${shape}`);
  }
});

/** Declares a test after which the memory must still be small. */
function inLittleMemory(name, body) {
  test(`${name} needs at most 32 MiB`, async () => {
    const pp = await load();
    body(pp);
    assert.ok(pp.memory().bytes <= 32 * MIB, `${pp.memory().bytes} bytes`);
  });
}

// The last size is more than a Wasm memory can hold. Pages that stay zero cost no physical memory.
for (const mebibytes of [600, 2400]) {
  const length = (mebibytes * MIB) / 4;

  inLittleMemory(`reduceMax and envelope of ${mebibytes} MiB`, (pp) => {
    const data = new Float32Array(length);
    data[length - 3] = 7;
    data[length / 2] = -2;
    assert.equal(pp.reduceMax(data), 7);
    const { min, max } = pp.envelope(data, { buckets: 4 });
    assert.deepEqual([...min.data, ...max.data], [0, 0, -2, 0, 0, 0, 0, 7]);
  });

  const classes = mebibytes / 4;
  inLittleMemory(`argMax of [1, ${classes}, 1024, 1024] along axis 1`, (pp) => {
    const data = new Float32Array(length);
    const want = new Int32Array(MIB);
    for (let pixel = 5; pixel < MIB; pixel += 997) {
      want[pixel] = pixel % classes;
      data[want[pixel] * MIB + pixel] = 1;
    }
    assert.deepEqual(pp.argMax({ data, shape: [1, classes, 1024, 1024] }, { axis: 1 }).data, want);
  });
}

inLittleMemory('a 15×15 maxPool of a 16384×16384 mask', (pp) => {
  const side = 16384;
  const [data, want] = [new Uint8Array(side * side), new Uint8Array(side * side)];
  for (let y = 7; y < side - 7; y += 23) {
    const x = 7 + ((y * 131) % (side - 14));
    data[y * side + x] = 255;
    for (let row = y - 7; row <= y + 7; row++)
      want.fill(255, row * side + x - 7, row * side + x + 8);
  }
  const got = pp.maxPool({ data, shape: [side, side] }, { window: [15, 15], padding: 'same' });
  assert.equal(Buffer.compare(got.data, want), 0);
});

inLittleMemory('a 15×15 maxPool of 2400 MiB, and a fill beyond 2 GiB', (pp) => {
  const x = { data: new Float32Array(600 * MIB), shape: [38400, 16384] };
  pp.fill(x, { value: 3, start: [38390, 16000], size: [2, 20] });
  const { data, shape } = pp.maxPool(x, { window: [15, 15], strides: 15 });
  assert.deepEqual(shape, [2560, 1092]);
  const marked = [1066, 1067].map((column) => 2559 * 1092 + column);
  assert.ok(data.every((value, i) => value === (marked.includes(i) ? 3 : 0)));
});
