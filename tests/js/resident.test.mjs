import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { ARRAYS } from './conformance/compare.mjs';
import { casesOf, OPERATORS, run, TYPES } from './support/cases.mjs';
import { createRandom } from './support/random.mjs';

const MIB = 2 ** 20;

test('alloc gives zeros of the right class, even in memory that was used', async () => {
  const pp = await load();
  for (const dtype of TYPES) {
    const Class = ARRAYS[dtype];
    const x = pp.alloc(dtype, [3, 50]);
    assert.deepEqual([x.data, x.shape, x.dtype], [new Class(150), [3, 50], dtype]);
    pp.fill(x, { value: 7 }).dispose();
  }
});

test('memory() counts live tensors, and disposing twice is harmless', async () => {
  const pp = await load();
  const [a, b, empty] = [[4], [4], [0]].map((shape) => pp.alloc('int8', shape));
  assert.equal(pp.memory().tensors, 3);
  a.dispose();
  a.dispose();
  empty[Symbol.dispose]();
  assert.equal(pp.memory().tensors, 1);
  assert.equal(pp.reduceMax(b), 0);
});

test('neither the caller nor a result can change its shape', async () => {
  const pp = await load();
  const shape = [2, 2];
  const x = pp.alloc('float32', shape);
  shape[0] = pp.softmax(x).shape[0] = 1000;
  assert.throws(() => (x.shape[0] = 1000), TypeError);
  assert.throws(() => (x.dtype = 'int8'), TypeError);
  assert.deepEqual(pp.softmax(x).shape, [2, 2]);
});

test('data is live after the memory grows, and an older view is refused', async () => {
  const pp = await load();
  const x = pp.alloc('int16', [3]);
  const older = x.data;
  older.set([1, 8, 2]);
  pp.alloc('uint8', [16 * MIB]);
  assert.deepEqual(x.data, Int16Array.of(1, 8, 2));
  assert.throws(() => pp.reduceMax(older), /TypeError: reduceMax: input .*read \.data afresh/);
});

test('no operator empties the data of a live tensor', async () => {
  const pp = await load();
  const { data } = pp.alloc('int8', [3]);
  const side = 1500;
  const large = { data: new Float32Array(side * side), shape: [side, side] };
  pp.softmax(large, { axis: 0 });
  pp.averagePool(large, { window: [601, 601], strides: 50, ignore: NaN });
  pp.argMaxPool(large, { window: [301, 301], strides: 20 });
  pp.maxPool(large, { window: [31, 31], padding: 'same', footprint: 'ellipse' });
  for (const operator of OPERATORS) {
    for (const one of casesOf(operator, { count: 2, elements: 20_000 })) run(pp, one);
  }
  assert.equal(data.length, 3);
});

test('32 MiB stay free above the highest tensor', async () => {
  const pp = await load();
  for (const bytes of [0, 1, 5 * MIB + 1, 40 * MIB]) {
    const { byteOffset } = pp.alloc('uint8', [bytes]).data;
    const free = pp.memory().bytes - byteOffset - bytes;
    assert.ok(free >= 32 * MIB && free < 35 * MIB, `${free} bytes`);
  }
});

test('views passed to the call that grows the memory still work', async () => {
  const pp = await load();
  const count = 4 * MIB;
  const [x, values, indices] = ['int32', 'int32', 'int32'].map((dtype) => pp.alloc(dtype, [count]));
  x.data.set(Int32Array.from({ length: count }, (_, i) => i >> 6));
  const out = { values: values.data, indices: indices.data };
  const before = pp.memory().bytes;
  // Sorting a whole row needs more scratch than the memory has to spare.
  assert.equal(pp.topK(x.data, { k: count, out }), out);
  assert.ok(pp.memory().bytes > before);
  assert.deepEqual([out.values.length, out.indices.length], [count, count]);
  assert.ok(out.values.every((value, i) => value === (count - 1 - i) >> 6));
  assert.ok(out.indices.every((index, i) => index === ((count - 1 - i) ^ 63)));
});

test("a resident's data given as out comes back live from the call that grows the memory", async () => {
  // A list in the options takes working memory beyond what is kept free.
  const edges = new Int32Array(5 * MIB + 1).fill(1, 1);
  const count = edges.length - 1;
  const asBytes = (data) => {
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    return { data: bytes, shape: [count], depth: 'short' };
  };
  for (const form of [
    (data) => data,
    (data) => ({ data }),
    (data) => Object.freeze({ data }),
    asBytes,
  ]) {
    const pp = await load();
    const y = pp.alloc('int16', [count]);
    const given = y.data;
    const out = { min: new Int16Array(count), max: form(given) };
    const { max } = pp.envelope(Int16Array.of(7), { edges, out });
    assert.equal(given.length, 0);
    const live = max.data ?? max;
    assert.deepEqual(
      [live.byteLength, live.byteOffset, live[0]],
      [2 * count, y.data.byteOffset, 7],
    );
  }
});

test('tensors that come and go keep their elements, and their views are told from dead ones', async () => {
  const pp = await load();
  const { int, chance } = createRandom(3);
  const live = [];
  const long = new Float32Array(20_000);
  for (let step = 0; step < 3000; step++) {
    if (live.length === 0 || (live.length < 200 && chance(0.6))) {
      const x = pp.alloc('int16', [int(1, 5000)]);
      x.data.fill(step);
      live.push([x, step]);
    } else {
      const [[x, mark]] = live.splice(int(0, live.length - 1), 1);
      pp.softmax(long);
      const last = x.data.subarray(-1);
      assert.deepEqual([pp.reduceMin(x), pp.reduceMax(x), pp.reduceMax(last)], [mark, mark, mark]);
      x.dispose();
      assert.throws(() => pp.reduceMax(last), /TypeError: .*disposed/);
    }
  }
  assert.equal(pp.memory().tensors, live.length);
  assert.ok(pp.memory().bytes <= 42 * MIB, `${pp.memory().bytes} bytes`);
});

test('views let one tensor be reshaped, sliced and shared between input and out', async () => {
  const pp = await load();
  const x = pp.alloc('uint8', [8]);
  x.data.set([1, 7, 3, 5, 9, 2]);
  const rows = { data: x.data.subarray(0, 6), shape: [2, 3] };
  pp.reduceMax(rows, { axes: 1, out: x.data.subarray(6) });
  assert.deepEqual([...x.data], [1, 7, 3, 5, 9, 2, 7, 9]);
});

test("instances are independent, and read each other's views as plain arrays", async () => {
  const [pp, other] = [await load(), await load()];
  const x = other.alloc('float32', [4 * MIB]);
  x.data[77] = 5;
  assert.equal(pp.argMax(x.data), 77);
  assert.equal(pp.memory().tensors, 0);
  assert.ok(pp.memory().bytes < 8 * MIB);
});

test('running out of memory is a RangeError that leaves resident tensors intact', async () => {
  const pp = await load();
  const kept = pp.alloc('int32', [3]);
  kept.data.set([4, 5, 6]);
  const ballast = [];
  for (let size = 1024 * MIB; size >= 1024; size /= 2) {
    assert.throws(() => {
      for (;;) ballast.push(pp.alloc('uint8', [size]));
    }, /RangeError: alloc: out of memory/);
  }
  const long = new Float32Array(8 * MIB).fill(1, 9, 10);
  assert.equal(pp.softmax(long).data.length, long.length);
  assert.throws(() => pp.topK(long, { k: long.length }), /RangeError: topK: .*memory/);
  assert.throws(() => pp.fill(long, { value: long }), /RangeError: fill: .*memory/);
  assert.deepEqual(pp.memory(), { bytes: 2048 * MIB, tensors: ballast.length + 1 });
  assert.deepEqual(kept.data, Int32Array.of(4, 5, 6));

  // The last small blocks lie just below the working memory.
  const high = ballast.reduce((a, b) => (a.data.byteOffset > b.data.byteOffset ? a : b));
  high.data[1000] = 3;
  ballast[0].dispose();
  assert.equal(pp.argMax(high), 1000);
  assert.equal(pp.fill(long, { value: long })[9], 1);
});
