// Prepared calls give what ordinary ones do, run after run, through each way of passing memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, isUnsized, OPERATORS, run, takesOut, TYPES } from './support/cases.mjs';
import { assertMatches, bytesOf, dirty, mapTensors, toResident } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';
import { asView, gathered, VIEWS } from './support/views.mjs';

const PREPARABLE = OPERATORS.filter((operator) => !isUnsized(operator));

const small = PREPARABLE.map((operator) => [
  ...casesOf(operator, { count: 8, elements: 12, seed: 11 }),
  ...casesOf(operator, { count: 12, elements: 600, seed: 12 }),
]);

const valuesOf = (input) => input.values ?? input;
const withValues = (input, values) => (input.values ? { ...input, values } : values);

/** The same call on other elements. */
function reversed(one) {
  const values = valuesOf(one.input);
  const input = withValues(one.input, { ...values, data: values.data.toReversed() });
  return { operator: one.operator, options: one.options, input };
}

/** A result's bits, apart from the tensors that hold them. */
const snapshot = (result) =>
  typeof result === 'object'
    ? mapTensors(result, ({ data, shape, dtype }) => ({
        data: bytesOf(data).slice(),
        shape: [...shape],
        dtype,
      }))
    : result;

/** Prepares a case on other elements, and then runs it in each way, with other calls in between. */
function checkRuns(pp, one, place, out) {
  const { operator, options, label } = one;
  const other = reversed(one);
  const [want, otherWant] = [one, other].map((each) => snapshot(run(pp, each)));
  const values = place(structuredClone(valuesOf(other.input)));
  const prepared = pp.prepare(operator, withValues(one.input, values), { ...options, ...out });
  assert.deepEqual(snapshot(prepared()), otherWant, label);

  const data = valuesOf(one.input).data.slice();
  const result = prepared(data);
  assert.deepEqual(snapshot(result === data ? { ...values, data } : result), want, label);
  run(pp, one);
  assert.deepEqual(snapshot(prepared()), otherWant, label);
  values.data.set(valuesOf(one.input).data);
  assert.deepEqual(snapshot(prepared()), want, label);
  if (out) assert.equal(prepared(), out.out, label);
  prepared.dispose();
  values.dispose?.();
}

function checkEveryWay(pp, one) {
  const resident = (x) => toResident(pp, x);
  checkRuns(pp, one, (x) => x);
  checkRuns(pp, one, resident);
  if (!takesOut(one)) return;
  const out = mapTensors(one.want, (x) => resident(dirty(x)));
  for (const place of [(x) => x, resident]) checkRuns(pp, one, place, { out });
  mapTensors(out, (x) => x.dispose());
}

onEveryVariant((pp) => {
  PREPARABLE.forEach((operator, i) => {
    test(`${operator}, prepared`, () => {
      for (const one of small[i]) {
        const prepared = pp.prepare(operator, structuredClone(one.input), one.options);
        assertMatches(prepared(), one.want, one.label);
        prepared.dispose();
        checkEveryWay(pp, one);
      }
    });
  });
});

const pp = await load();

test('arrays too large to be copied whole, on one thread and on two', async (t) => {
  const threaded = await load({ threads: 2 });
  t.after(threaded.dispose);
  for (const operator of PREPARABLE) {
    const [one] = casesOf(operator, { count: 1, elements: 280_000, seed: 13 });
    checkRuns(pp, one, (x) => x);
    checkRuns(threaded, one, (x) => toResident(threaded, x));
  }
});

test('views in and out', () => {
  const large = casesOf('minPool', { count: VIEWS.length, elements: 100_000, seed: 14 });
  [...small.map((cases) => cases[10]), ...large].forEach((one, i) => {
    const { operator, input, options, label } = one;
    const want = run(pp, one);
    if (typeof want !== 'object' || operator === 'fill') return;
    const view = mapTensors(input, (x) => asView(x, VIEWS[i % VIEWS.length]));
    const out = mapTensors(want, (x) => asView(dirty(x), VIEWS[(i + 1) % VIEWS.length]));
    const prepared = pp.prepare(operator, view, { ...options, out });
    for (const data of [undefined, valuesOf(view).data.slice()]) {
      assert.deepEqual(snapshot(mapTensors(prepared(data), gathered)), snapshot(want), label);
    }
    prepared.dispose();
  });
});

test('options are copied, and a mask and indices are read at each run', () => {
  const x = Float32Array.of(1, 5, 2, 4);
  const footprint = toResident(pp, { data: [1, 0, 1], shape: [3], dtype: 'uint8' });
  const options = { window: [3], strides: 1, footprint };
  const edges = [0, 1, 4];
  const pooled = pp.prepare('maxPool', x, options);
  const buckets = pp.prepare('envelope', x, { edges });
  [options.window[0], edges[1]] = [2, 3];
  footprint.data.fill(1);
  footprint.dispose();
  assert.deepEqual([...pooled().data, ...buckets().max.data], [2, 5, 1, 5]);

  for (const mask of [new Uint8Array(4), [0, 0, 0, 0], pp.alloc('int32', [4])]) {
    const sum = pp.prepare('reduceSum', x, { axes: 0, mask });
    assert.equal(sum().data[0], 0);
    (mask.data ?? mask).fill(1, 2);
    assert.equal(sum().data[0], 6);
  }

  const indices = Int32Array.of(0);
  const unpool = pp.prepare('maxUnpool', { values: [7], indices }, { outputSize: [2] });
  indices[0] = 2;
  assert.throws(unpool, /RangeError: maxUnpool: /);
  indices[0] = 1;
  assert.deepEqual([...unpool().data], [0, 7]);
});

test('a plain array, and bytes with a depth, are read afresh', () => {
  const list = [1, 2, 3];
  const mean = pp.prepare('reduceMean', list);
  list[0] = 4;
  assert.deepEqual([mean(), mean(Float64Array.of(0, 0, 3))], [3, 1]);

  for (const start of [0, 1]) {
    const data = new Uint8Array(5).subarray(start, start + 4);
    const image = { data, width: 2, height: 1, channels: 1, depth: 'ushort' };
    const peak = pp.prepare('reduceMax', image);
    data[3] = 1;
    assert.deepEqual([peak(), peak(Uint8Array.of(1, 2, 0, 0))], [256, 513]);
  }
});

test('the result that prepare makes is an image where that of a call is', () => {
  const image = { data: Uint8ClampedArray.of(9, 8, 7, 255), width: 1, height: 1 };
  assert.deepEqual(
    pp.prepare('pad', image, { padding: [1, 1, 0] })(),
    pp.pad(image, { padding: [1, 1, 0] }),
  );
});

test('one result of a short row has the bits that it has beside another row', () => {
  for (const dtype of TYPES) {
    for (const length of [1, 3, 15, 16, 64, 65, 128, 1001]) {
      const rows = dirty({ dtype, shape: [2, length] });
      // Any bytes below 0x70 make finite floats.
      bytesOf(rows.data).set(bytesOf(rows.data).map((_, i) => 0x30 + ((i * i) % 23)));
      const row = { dtype, shape: [1, length], data: rows.data.subarray(0, length) };
      for (const operator of ['reduceSum', 'reduceMean', 'reduceMin']) {
        const run = pp.prepare(operator, row, { axes: 1 });
        const want = pp[operator](rows, { axes: 1 }).data[0];
        assert.equal(run().data[0], want, `${operator} of ${length} ${dtype}`);
        run.dispose();
      }
    }
  }
});

test('one result of a short row is that of the operator, even where the sum overflows', () => {
  const huge = new Float32Array(128).fill(3e38);
  for (const operator of ['reduceMean', 'reduceSum', 'reduceMax', 'argMin']) {
    for (const options of [{}, { keepDims: true }, { ignore: 3e38 }]) {
      const prepared = pp.prepare(operator, huge, options);
      for (const data of [huge, huge.map((_, i) => Math.sin(i)), huge.with(5, NaN)]) {
        assert.deepEqual(prepared(data), pp[operator](data, options), operator);
      }
    }
  }
});

test('runs go on after the memory grows, and give a live out', async () => {
  const own = await load();
  const [x, y] = [own.alloc('int16', [2]), own.alloc('int16', [2])];
  const large = new Int16Array(1 << 18).fill(3);
  const copy = own.prepare('pad', x.data, { padding: [0], out: y.data });
  const least = own.prepare('reduceMin', Int8Array.of(4, -2));
  const widen = own.prepare('pad', large, { padding: [1] });
  for (const value of [1, 2]) {
    own.alloc('uint8', [50 << 20]);
    x.data.fill(value);
    const { bytes } = own.memory();
    assert.deepEqual([...copy(), ...y.data, least()], [value, value, value, value, -2]);
    assert.deepEqual(widen(large.fill(value)).data.subarray(1, -1), large);
    assert.equal(own.memory().bytes, bytes);
  }
});
