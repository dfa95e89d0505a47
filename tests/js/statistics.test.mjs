// What the random cases cannot reach: the errors of the statistics' options, and integers that no
// double holds.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

const pp = await load();
const floats = Float32Array.of(1, 2, 3, 4);
const bytes = Uint8Array.of(1, 2, 3, 4);
const pixel = { data: bytes, width: 1, height: 1 };
const slide = { window: [3], padding: 'same' };

test('a bad option or combination is named', () => {
  for (const [operator, input, options, pattern] of [
    ['maxPool', floats, { ...slide, border: 'reflect' }, /RangeError: .*'symmetric'.*'mirror'/],
    ['pad', floats, { padding: [1], border: 'REFLECT' }, /RangeError: .*'symmetric'.*'mirror'/],
    ['maxPool', floats, { ...slide, border: 'zero' }, /RangeError: .*border .*'wrap', got 'zero'/],
    ['argMaxPool', floats, { ...slide, border: 'edge' }, /TypeError: .*unknown option 'border'/],
    ['pad', floats, { padding: [1], border: 'edge', value: 0 }, /TypeError: .*value .*border/],
    ['pad', new Uint8Array(0), { padding: [1], border: 'wrap' }, /RangeError: .*empty/],
    ['maxPool', floats, { ...slide, minCount: 0 }, /RangeError: .*minCount/],
    ['maxPool', floats, { ...slide, minCount: 1.5 }, /RangeError: .*minCount .*integer/],
    ['maxPool', bytes, { ...slide, minCount: 1 }, /TypeError: .*minCount.*ignore/],
    ['medianPool', bytes, { ...slide, minCount: 1, ignore: NaN }, /TypeError: .*minCount/],
    ['maxPool', floats, { ...slide, min_periods: 1 }, /TypeError: .*did you mean 'minCount'/],
    ['stdPool', floats, slide, /TypeError: .*ddof .*NumPy.*pandas/],
    ['reduceVariance', floats, undefined, /TypeError: .*ddof/],
    ['reduceStd', floats, { ddof: 2 }, /RangeError: .*ddof/],
    ['stdPool', floats, { ...slide, ddof: 0, footprint: [1, 0, 1] }, /TypeError: .*'footprint'/],
    ['sumPool', floats, { ...slide, clamp: [0, 1] }, /TypeError: .*'clamp'/],
    ['quantilePool', floats, slide, /TypeError: .*q .*0 to 1, got undefined/],
    ['reduceQuantile', floats, { q: 75 }, /RangeError: .*q .*75/],
    ['reduceQuantile', floats, { q: NaN }, /RangeError: .*q /],
    ['reduceMedian', floats, { q: 0.5 }, /TypeError: .*unknown option 'q'/],
    ['reduceMedian', floats, { method: 'nearest' }, /RangeError: .*'higher', got 'nearest'/],
    ['reduceMedian', new Int8Array(0), {}, /RangeError: /],
    ['sumPool', bytes, { ...slide, resultType: 'int32' }, /RangeError: .*'float64', got 'int32'/],
    ['sumPool', bytes, { ...slide, out: floats }, /TypeError: .*out .*'float64', got 'float32'/],
    ['averagePool', bytes, { ...slide, out: floats }, /TypeError: .*out .*'uint8'/],
    [
      'adaptiveAveragePool',
      pixel,
      { outputSize: [1, 1], alpha: true, resultType: 'float32' },
      /TypeError: .*alpha .*resultType/,
    ],
    ['modePool', floats, slide, /TypeError: .*'uint8'.*got 'float32'/],
    ['opening', floats, slide, /TypeError: .*unknown option 'padding'/],
    ['envelope', floats, { buckets: 1, statistics: 'rms' }, /TypeError: .*statistics .*a list/],
    ['envelope', floats, { buckets: 1, statistics: ['sum'] }, /RangeError: .*'count', got 'sum'/],
    ['topP', floats, {}, /TypeError: .*p /],
    ['topP', floats, { p: 0 }, /RangeError: .*p /],
    ['topP', { data: floats, shape: [2, 2] }, { p: 1 }, /RangeError: .*\[2, 2\]/],
    ['topP', bytes, { p: 1 }, /TypeError: .*'bfloat16'.*got 'uint8'/],
    ['reduceMax', new Uint16Array(1), {}, /TypeError: .*'float16'.*'bfloat16'.*'uint16'/],
    ['reduceMax', new BigInt64Array(1), { ignore: 0n }, /TypeError: .*ignore .*a number, got 0n/],
  ]) {
    const call = () => pp[operator](input, options);
    assert.throws(call, pattern, `${operator}: ${pattern}`);
    assert.throws(call, new RegExp(`Error: ${operator}: `));
  }
});

test('an image with a resultType is averaged without regard to alpha', () => {
  const image = { data: Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 0, 0), width: 2, height: 1 };
  const { data, width } = pp.averagePool(image, {
    window: [1, 2],
    strides: 2,
    resultType: 'float32',
  });
  assert.deepEqual([data, width], [Float32Array.of(127.5, 0, 0, 127.5), 1]);
});

test('64-bit integers are compared and copied exactly', () => {
  for (const [Class, base] of [
    [BigInt64Array, -(2n ** 63n)],
    [BigInt64Array, 2n ** 63n - 99n],
    [BigUint64Array, 2n ** 63n - 20n],
    [BigUint64Array, 2n ** 64n - 99n],
  ]) {
    // Whatever only compares gives the same for small numbers.
    const small = Uint8Array.from({ length: 61 }, (_, i) => (i * i * 7) % 41);
    const raise = (number) => base + BigInt(number);
    const large = Class.from(small, raise);
    const five = { window: [5], padding: 'same' };
    for (const [operator, options, member] of [
      ['maxPool', five],
      ['minPool', { ...five, border: 'mirror' }],
      ['closing', { window: [4] }],
      ['medianPool', { ...five, method: 'lower' }],
      ['modePool', five],
      ['argMinPool', five, 'values'],
      ['topK', { k: 9 }, 'values'],
      ['envelope', { buckets: 7 }, 'max'],
      ['findPeaks', { window: [3], threshold: -Infinity }, 'values'],
      ['pad', { padding: [3], border: 'wrap' }],
    ]) {
      const [got, want] = [large, small]
        .map((x) => pp[operator](x, options))
        .map((result) => (result[member] ?? result).data);
      assert.deepEqual(got, Class.from(want, raise), `${operator} from ${base}`);
    }
    for (const [operator, options] of [
      ['reduceMax'],
      ['reduceMin'],
      ['reduceQuantile', { q: 0.3, method: 'higher' }],
    ]) {
      assert.equal(pp[operator](large, options), raise(pp[operator](small, options)), operator);
    }
    assert.equal(pp.argMax(large), pp.argMax(small));
  }
});

test('a power of two stands for the highest 64-bit integer, and a plain array may hold them', () => {
  assert.equal(pp.fill(new BigInt64Array(1), { value: 2 ** 63 })[0], 2n ** 63n - 1n);
  assert.equal(pp.reduceMax(BigUint64Array.of(5n, 2n ** 64n - 1n), { ignore: 2 ** 64 }), 5n);
  assert.equal(pp.reduceMax({ data: [1, 2n ** 60n + 1n], dtype: 'bigint64' }), 2n ** 60n + 1n);
  assert.throws(() => pp.reduceMax({ data: [-1], dtype: 'uint64' }), /RangeError: .*uint64/);
});
