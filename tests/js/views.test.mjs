// Tensors with strides, as inputs and as `out`, and `pp.view`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

import { load } from 'poolpack';

import { casesOf, OPERATORS, takesOut } from './support/cases.mjs';
import { reference } from './support/reference.mjs';
import { assertMatches, dirty, mapTensors } from './support/tensors.mjs';
import { asView, broadcast, gathered, VIEWS } from './support/views.mjs';

const pp = await load();
const counting = (Class, length) => Class.from({ length }, (_, i) => i);
const six = counting(Float32Array, 6);
/** A dense copy, as a list. */
const elementsOf = (x) => [...pp.pad(x, { padding: x.shape.map(() => 0) }).data];

const cases = OPERATORS.flatMap((operator) => [
  ...casesOf(operator, { count: 6, elements: 60 }),
  ...casesOf(operator, { count: 2, elements: 2000, seed: 3 }),
]);

const HOMES = {
  plain: (view) => view,
  resident(view) {
    const home = pp.alloc(view.dtype, [view.data.length]);
    home.data.set(view.data);
    return Object.defineProperty(view, 'data', { get: () => home.data });
  },
};

for (const how of VIEWS) {
  for (const [where, place] of Object.entries(HOMES)) {
    test(`every operator reads and writes ${how.name}, ${where}`, () => {
      const form = (x) => place(asView(x, how));
      for (const one of cases) {
        const { operator, want, label } = one;
        const input = mapTensors(one.input, form);
        const options = { ...one.options };
        for (const key of ['mask', 'footprint']) {
          if (options[key]?.shape) options[key] = asView(options[key], how);
        }
        if (takesOut(one)) options.out = mapTensors(want, (x) => form(dirty(x)));
        const result = pp[operator](input, options);
        const isView = options.out || operator === 'fill';
        assertMatches(isView ? mapTensors(result, gathered) : result, want, label);
      }
    });
  }
}

for (const operator of OPERATORS.filter((name) => name !== 'fill')) {
  test(`${operator} reads a stride of 0 on each axis and on all, plain and resident`, () => {
    for (const { input, options, label } of cases.filter((one) => one.operator === operator)) {
      const x = input.values ?? input;
      const inPlaceOfX = (tensor) => (input.values ? { ...input, values: tensor } : tensor);
      const axes = x.shape.map((_, axis) => axis);
      for (const repeated of [...axes.map((axis) => [axis]), axes]) {
        const { view, dense } = broadcast(x, repeated);
        const want = reference[operator](inPlaceOfX(dense), options);
        for (const [where, place] of Object.entries(HOMES)) {
          const result = pp[operator](inPlaceOfX(place({ ...view })), options);
          assertMatches(result, want, `${label}, repeated along ${repeated}, ${where}`);
        }
      }
    }
  });
}

test('topK ranks a repeated row along its repeats, for every k', () => {
  for (const columns of [1, 16, 67]) {
    const row = { data: counting(Float32Array, columns), dtype: 'float32' };
    for (const place of Object.values(HOMES)) {
      const x = place({ ...row, shape: [17, columns], strides: [0, 1] });
      for (let k = 1; k <= 17; k++) {
        const { values, indices } = pp.topK(x, { k, axis: 0 });
        const places = counting(Int32Array, k * columns);
        assert.deepEqual(
          values.data,
          Float32Array.from(places, (i) => i % columns),
        );
        assert.deepEqual(
          indices.data,
          places.map((i) => i / columns),
        );
      }
    }
  }
});

test('rows of every length and elements of every size are copied bit for bit', () => {
  for (const Class of [Uint8Array, Int16Array, Float32Array, Float64Array]) {
    for (const width of [1, 2, 3, 4, 5, 7, 15, 16, 31, 32, 63, 64, 200, 700]) {
      // Enough rows for the short ones to cross as whole spans, and to need several.
      const rows = Math.ceil(6000 / width);
      const data = new Class(rows * width);
      // Among floats these are signalling NaNs, which a copy as numbers would change.
      const bytes = new Uint8Array(data.buffer).fill(0xff);
      data.forEach((_, i) => (bytes[i * Class.BYTES_PER_ELEMENT] = i));
      if (Class === Float32Array) data.forEach((_, i) => (bytes[4 * i + 2] = 0x80));
      if (Class === Float64Array) data.forEach((_, i) => (bytes[8 * i + 6] = 0xf0));
      for (const how of VIEWS) {
        const x = { data, shape: [rows, width] };
        const out = asView({ ...x, data: new Class(data.length) }, how);
        pp.pad(asView(x, how), { padding: [0, 0], out });
        const label = `${Class.name} × ${width}, ${how.name}`;
        assert.deepEqual(new Uint8Array(gathered(out).data.buffer), bytes, label);
      }
    }
  }
});

test('large views of many short axes are copied in any order of axes', () => {
  for (const shape of [
    [9001, 2, 2, 3],
    [1500, 8, 3],
    [301, 173],
    [102, 15, 3, 23],
    [5, 6, 5, 7, 6, 9],
  ]) {
    const length = shape.reduce((a, b) => a * b);
    const x = { data: counting(Int32Array, length), shape };
    const padding = shape.map(() => 0);
    for (const how of VIEWS) {
      const [label, view] = [`${shape}, ${how.name}`, asView(x, how)];
      assert.deepEqual(pp.pad(view, { padding }).data, x.data, label);
      for (const Memory of [ArrayBuffer, SharedArrayBuffer]) {
        const blank = asView({ data: new Int32Array(length), shape }, how);
        const out = { ...blank, data: new Int32Array(new Memory(blank.data.byteLength)) };
        out.data.set(blank.data);
        pp.pad(x, { padding, out });
        assert.deepEqual(out.data.slice(), view.data, label);
      }
    }
  }
});

test('writing one channel of shared memory leaves the others to their threads', async () => {
  const data = new Int32Array(new SharedArrayBuffer(4 * 2 * 4096));
  const ROUNDS = 500;
  const worker = new Worker(
    `const { data, rounds } = require('node:worker_threads').workerData;
     for (let round = 0; round < rounds; round++) {
       for (let i = 1; i < data.length; i += 2) Atomics.add(data, i, 1);
     }`,
    { eval: true, workerData: { data, rounds: ROUNDS } },
  );
  let isRunning = true;
  const exit = once(worker, 'exit').finally(() => (isRunning = false));
  while (isRunning) {
    pp.fill({ data, shape: [4096], strides: [2] }, { value: 7 });
    await setImmediate();
  }
  await exit;
  assert.ok(data.every((x, i) => x === (i % 2 ? ROUNDS : 7)));
});

test("each library's way to state strides is understood", () => {
  for (const [members, want] of [
    [{ shape: [3, 2], stride: [1, 3], offset: 0 }, [0, 3, 1, 4, 2, 5]],
    [{ shape: [2, 2], strides: [0, 1], offset: 4 }, [4, 5, 4, 5]],
    [{ shape: [2], strides: Int32Array.of(-2), offset: 3 }, [3, 1]],
    [{ shape: [2], strides: BigInt64Array.of(4n) }, [0, 4]],
    [{ shape: [2], strides: [1], offset: 3 }, [3, 4]],
    [{ shape: [], stride: [], offset: 2 }, [2]],
    [{ shape: [1, 6], stride: [2 ** 40, 1] }, [...six]],
    [{ shape: [0, 2], strides: [9, 9], offset: 99 }, []],
    // One number is the step of the first axis.
    [{ shape: [3], strides: -2, offset: 5 }, [5, 3, 1]],
    [{ shape: [2, 2], stride: 4 }, [0, 1, 4, 5]],
    [{ shape: [2, 3], stride: 0n }, [0, 1, 2, 0, 1, 2]],
    // TensorFlow.js leaves out the last.
    [{ shape: [2, 3], strides: [3] }, [...six]],
    [{ shape: [6], strides: [] }, [...six]],
    // Without strides, an offset is someone else's.
    [{ shape: [6], offset: 3, strides: null, stride() {} }, [...six]],
  ]) {
    assert.deepEqual(elementsOf({ data: six, ...members }), want, String(members.shape));
  }
});

test('a view may not reach outside its data', () => {
  for (const members of [
    { shape: [2, 3], strides: [4, 1] },
    { shape: [2, 3], strides: [3, 1], offset: 1 },
    { shape: [3], strides: [-1], offset: 1 },
    { shape: [1], strides: [0], offset: -1 },
    { shape: [3], strides: [4] },
    { shape: [6], strides: 2 },
    { shape: [2, 3], strides: [12, 4] },
    { shape: [2], strides: [2 ** 32 + 1] },
  ]) {
    const call = () => pp.reduceMax({ data: six, ...members });
    assert.throws(call, /RangeError: reduceMax: input reaches .* its data has 6.*count elements/);
  }
  const short = { data: six, shape: [2, 2], strides: [3] };
  assert.throws(() => pp.reduceMax(short), /RangeError: .*strides .*each axis of \[2, 2\]/);
});

test('strides of an unknown kind are not passed over', () => {
  for (const strides of ['2', true, { 0: 2 }]) {
    assert.throws(() => pp.reduceMax({ data: six, shape: [6], strides }), /TypeError: .*strides/);
  }
});

test('a readonly tensor, or a view of one, is read but never written', () => {
  const x = { data: Float32Array.of(1, 2), shape: [2], strides: [1], offset: 0, readonly: true };
  for (const locked of [x, pp.view(x)]) {
    assert.equal(pp.reduceMax(locked), 2);
    for (const write of [
      () => pp.fill(locked, { value: 0 }),
      () => pp.softmax(locked, { out: locked }),
      () => pp.topK(six, { k: 2, out: { values: locked, indices: new Int32Array(2) } }),
    ]) {
      assert.throws(write, /TypeError: .* is readonly/);
    }
  }
  assert.deepEqual([...x.data], [1, 2]);
  assert.deepEqual([...pp.fill({ ...x, readonly: false }, { value: 0 }).data], [0, 0]);
});

test('two SharedArrayBuffer objects overlap if they are one memory, and only then', () => {
  const shared = new SharedArrayBuffer(64);
  const [x, alias] = [shared, structuredClone(shared)].map((buffer) => new Int32Array(buffer));
  const stranger = new Int32Array(new SharedArrayBuffer(64));
  const numbers = counting(Int32Array, 16);
  x.set(numbers);
  stranger.set(numbers);
  const copy = (from, out) => pp.pad(from, { padding: [0], out });
  const channel = (data, offset) => ({ data, shape: [8], strides: 2, offset });
  for (const call of [
    () => copy(x.subarray(0, 8), alias.subarray(7, 15)),
    () => copy(x.subarray(7, 15), alias.subarray(0, 8)),
    () => copy(x, { data: alias, shape: [16], strides: -1, offset: 15 }),
    () => pp.envelope(numbers, { buckets: 16, out: { min: x, max: alias } }),
    () => pp.reduceMax(numbers, { axes: 0, mask: x, out: alias.subarray(15) }),
  ]) {
    assert.throws(call, /RangeError: .* overlaps/);
    assert.deepEqual(x, numbers);
  }
  assert.deepEqual(copy(x.subarray(0, 8), stranger.subarray(7, 15)), numbers.slice(0, 8));
  copy(channel(x, 0), channel(alias, 1));
  assert.deepEqual(
    x,
    numbers.map((i) => i & ~1),
  );

  const [logits, same] = [x, alias].map(({ buffer }) => new Float32Array(buffer).fill(1));
  assert.equal(pp.softmax(logits, { out: same })[3], 1 / 16);
});

test('a view that is written to may not name an element twice', () => {
  for (const data of [new Float32Array(6), pp.alloc('float32', [6]).data]) {
    for (const strides of [
      [0, 1],
      [2, 1],
      [1, 1],
    ]) {
      const x = { data, shape: [2, 3], strides };
      assert.throws(() => pp.fill(x, { value: 1 }), /RangeError: fill: .*twice/);
      const call = () => pp.softmax({ data: six, shape: [2, 3] }, { out: x });
      assert.throws(call, /RangeError: softmax: .*twice/);
    }
  }
});

test('channels of one tensor do not overlap, but other views whose spans meet do', () => {
  for (const isResident of [false, true]) {
    const data = isResident ? pp.alloc('uint8', [16]).data : new Uint8Array(16);
    data.set(counting(Uint8Array, 16));
    const image = { data, width: 2, height: 2 };
    const box = (start, size) => pp.view(image, { start, size });
    const channels = (first, count) => box([0, 0, first], [2, 2, count]);
    const copy = (x, out) => pp.pad(x, { padding: [0, 0, 0], out });
    copy(channels(0, 2), channels(2, 2));
    assert.deepEqual([...data], [0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13]);
    for (const [x, out] of [
      [channels(0, 2), channels(1, 2)],
      [channels(3, 1), channels(3, 1)],
      [box([0, 0, 0], [1, 2, 4]), { data, shape: [1, 2, 4], strides: [0, 4, 1], offset: 7 }],
    ]) {
      assert.throws(() => copy(x, out), /RangeError: pad: out overlaps/);
    }
  }
});

test('softmax may write over a view, but not over its elements in another order', () => {
  const data = new Float32Array(8).fill(3);
  const x = { data, shape: [2, 2], strides: [4, 2] };
  pp.softmax(x, { out: { ...x, shape: [1, 2, 2], strides: [8, 4, 2] } });
  assert.deepEqual([...data], [0.5, 3, 0.5, 3, 0.5, 3, 0.5, 3]);
  assert.throws(() => pp.softmax(x, { out: { ...x, strides: [2, 4] } }), /RangeError: .*overlaps/);
});

test('pp.view cuts a box out of any input, and out of a view', () => {
  const x = { data: counting(Int16Array, 12), dims: [3, 4], type: 'int16' };
  const corner = pp.view(x, { start: [1, 1] });
  assert.deepEqual(corner, {
    data: x.data,
    shape: [2, 3],
    dtype: 'int16',
    strides: [4, 1],
    offset: 5,
  });
  assert.equal(corner.data, x.data);
  assert.deepEqual(elementsOf(pp.view(corner, { start: [1, 0], size: [1, 2] })), [9, 10]);
  assert.deepEqual(elementsOf(pp.view(six, { size: [2] })), [0, 1]);
  assert.deepEqual(elementsOf(pp.view(six, { start: [6] })), []);
  for (const box of [
    { start: [7] },
    { start: [-1] },
    { start: [5], size: [2] },
    { size: [1, 1] },
  ]) {
    assert.throws(() => pp.view(six, box), /RangeError: view: .*\[6\]/);
  }
});

test('a view of an image is channels last, also after a trip to a worker', () => {
  const image = { data: counting(Uint8ClampedArray, 16), width: 2, height: 2 };
  const alpha = structuredClone(pp.view(image, { start: [0, 0, 3] }));
  assert.deepEqual(
    pp.maxPool(alpha, { window: [2, 1], strides: 1 }).data,
    Uint8ClampedArray.of(11, 15),
  );
});

test('a view of a resident tensor stays live until that is disposed', async () => {
  const own = await load();
  const x = own.alloc('float32', [6]);
  const middle = own.view(own.view(x, { start: [1] }), { size: [3] });
  own.alloc('uint8', [16 << 20]);
  own.fill(middle, { value: 2 });
  assert.deepEqual([...middle.data], [0, 2, 2, 2, 0, 0]);
  assert.equal(own.memory().tensors, 2);
  x.dispose();
  assert.throws(() => own.reduceMax(middle), /TypeError: reduceMax: input is disposed/);
});

test('only what a view covers is staged', async () => {
  const own = await load();
  const data = new Float32Array(600 << 20);
  data[data.length - 1] = 5;
  const column = { data, shape: [600], strides: [1 << 20], offset: (1 << 20) - 1 };
  assert.equal(own.argMax(column), 599);
  assert.ok(own.memory().bytes <= 8 << 20);
});
