// Flat plain arrays in place of typed ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS } from './support/cases.mjs';
import { mapTensors, numbersOf } from './support/tensors.mjs';

const pp = await load();
const IN_FLOAT32 = ['l2Pool', 'softmax', 'logSoftmax', 'topP', 'labelMap'];
const copyOf = (x) => pp.pad(x, { padding: [0] }).data;

for (const operator of OPERATORS.filter((name) => name !== 'fill')) {
  test(`${operator} reads plain arrays as it reads typed ones`, () => {
    const Floats = IN_FLOAT32.includes(operator) ? Float32Array : Float64Array;
    const Values = operator === 'modePool' ? Int32Array : Floats;
    for (const { input, options, label } of casesOf(operator, { count: 12, elements: 300 })) {
      const fit = (number) => (Values === Int32Array ? number | 0 : number);
      const lists = mapTensors(input, (x) => ({ data: numbersOf(x).map(fit), shape: x.shape }));
      const typed = mapTensors(lists, (x) => {
        const Class = x === lists.indices ? Int32Array : Values;
        return { ...x, data: Class.from(x.data) };
      });
      const usual = { ...options };
      if (/topK|softmax/i.test(operator)) delete usual.resultType;
      if (operator === 'modePool' && 'ignore' in usual) usual.ignore |= 0;
      const listed = { ...usual };
      for (const key of ['mask', 'footprint']) {
        const mask = options[key];
        if (mask?.data) listed[key] = { ...mask, data: [...mask.data] };
        else if (ArrayBuffer.isView(mask)) listed[key] = [...mask];
      }
      assert.deepEqual(pp[operator](lists, listed), pp[operator](typed, usual), label);
    }
  });
}

test('numbers stay exact, and gaps are NaN', () => {
  const list = [0.1, 2 ** 53 - 1, -0, null, undefined];
  list[6] = 1;
  assert.deepEqual(copyOf(list), Float64Array.of(0.1, 2 ** 53 - 1, -0, NaN, NaN, NaN, 1));
  assert.equal(pp.reduceMax([]), -Infinity);
});

test('a stated type is kept, and must hold every entry', () => {
  assert.deepEqual(copyOf({ data: [1, 255], dtype: 'uint8' }), Uint8Array.of(1, 255));
  assert.deepEqual(copyOf({ data: [0.1], dims: [1], type: 'float32' }), Float32Array.of(0.1));
  assert.deepEqual(copyOf({ data: [0.1], dtype: 'array' }), Float64Array.of(0.1));
  assert.throws(() => copyOf({ data: [1, 256], dtype: 'uint8' }), /RangeError: .*\[1\] .*256/);
  assert.throws(() => copyOf({ data: [null], dtype: 'int16' }), /TypeError: .*\[0\] .*null/);
  assert.throws(() => copyOf({ data: [1], dtype: 'float16' }), /TypeError: .*got 'float16'/);
});

test('a mask of any length holds integers or booleans', () => {
  const mask = [false, 256, 0, true, 0n, 2 ** 32, -1n, ...Array(40_000).fill(0)];
  const x = Float32Array.from(mask, (_, i) => 2 ** Math.min(i, 8));
  assert.deepEqual([...pp.reduceMean(x, { axes: 0, mask }).data], [(2 + 8 + 32 + 64) / 4]);
});

test('any other entry is refused by its position', () => {
  const unpool = (indices) => pp.maxUnpool({ values: [1, 2], indices }, { outputSize: [4] });
  const masked = (mask) => pp.reduceMax([1, 2], { axes: 0, mask });
  const brushed = (footprint) => pp.maxPool([1, 2], { window: [2], strides: 1, footprint });
  for (const odd of ['4', '', true, 4n, {}, [4], Float32Array.of(4), new Date(4)]) {
    assert.throws(
      () => pp.reduceMax([3, odd]),
      /TypeError: reduceMax: input\[1\] must be a number/,
    );
  }
  for (const call of [unpool, masked, brushed]) {
    for (const odd of ['1', 0.5, NaN, null, undefined, [1]]) {
      assert.throws(() => call([1, odd]), /TypeError: .*\[1\] must be an integer/);
    }
  }
  assert.throws(() => unpool([0, 2 ** 32 + 1]), /RangeError: maxUnpool: indices\[1\]/);
  assert.throws(() => pp.reduceMax(Array(2 ** 31)), /RangeError: .*below 2\^31/);
});

test('a view of one follows it, and neither can be written to', () => {
  const list = [9, 1, 2];
  const tail = pp.view(list, { start: [1] });
  list[1] = 2;
  assert.deepEqual(pp.softmax(tail).data, Float32Array.of(0.5, 0.5));
  for (const written of [[0, 0], { data: [0, 0] }, tail]) {
    assert.throws(() => pp.fill(written, { value: 1 }), /TypeError: fill: .*typed array/);
    assert.throws(
      () => pp.softmax([1, 1], { out: written }),
      /TypeError: softmax: out.*typed array/,
    );
  }
});
