// The corners of wider types, missing data and the further options, which random cases seldom meet.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { TYPES } from './support/cases.mjs';
import { isBigInt, isFloat, LIMITS, numbersOf, tensor } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

/** One scalar loop's worth, and enough for vectors with a tail. */
const LENGTHS = [3, 67];
const line = (dtype, numbers) => tensor(dtype, [numbers.length], numbers);
const limitsOf = (dtype) => LIMITS[dtype] ?? [-Infinity, Infinity];
/** The integer types whose sums are exact, with their limits. */
const SUMMED_EXACTLY = Object.entries(LIMITS).filter(([dtype]) => !isBigInt(dtype));
const whole = (length) => ({ window: [length], strides: 1 });

/** Calls `check(x, at)` for lines of `others` that have `odd` first, in the middle and last. */
function withOneOdd(dtype, odd, others, check) {
  for (const length of LENGTHS) {
    for (const at of [0, length >> 1, length - 1]) {
      check(line(dtype, Array(length).fill(others).with(at, odd)), at, length);
    }
  }
}

onEveryVariant((pp) => {
  /** What each operator takes for the greatest element of a line, and for its position. */
  function winners(x, options = {}) {
    const window = { ...whole(x.shape[0]), ...options };
    const pooled = pp.argMaxPool(x, window);
    const top = pp.topK(x, { k: 1, ...options });
    const ends = pp.envelope(x, { buckets: 1, indices: true, ...options });
    const adaptive = pp.adaptiveMaxPool(x, { outputSize: [1], ...options });
    const values = [pp.maxPool(x, window), adaptive, pooled.values, top.values, ends.max];
    const indices = [pooled.indices, top.indices, ends.maxIndices];
    return [
      new Set([Number(pp.reduceMax(x, options)), ...values.flatMap(numbersOf)]),
      new Set([pp.argMax(x, options), ...indices.flatMap(numbersOf)]),
    ].flatMap((set) => [...set]);
  }

  test('neighbours that a narrower or signed type would confuse are told apart', () => {
    for (const [dtype, lower, higher] of [
      ['uint16', 2 ** 15 - 1, 2 ** 15],
      ['uint32', 2 ** 31 - 1, 2 ** 31],
      ['uint32', 2 ** 32 - 2, 2 ** 32 - 1],
      ['int32', 2 ** 24, 2 ** 24 + 1],
      ['float64', 1.7e12, 1.7e12 + 1],
      ['float64', 0, Number.MIN_VALUE],
      ['float64', Number.MAX_VALUE, NaN],
    ]) {
      withOneOdd(dtype, higher, lower, (x, at) =>
        assert.deepEqual(winners(x), [higher, at], dtype),
      );
    }
    withOneOdd('float64', 0, -0, (x) => assert.equal(pp.reduceMax(x), 0));
    withOneOdd('float64', -0, 0, (x) => assert.equal(pp.reduceMin(x), -0));
  });

  test('integer sums neither wrap nor round early', () => {
    for (const [dtype, ends] of SUMMED_EXACTLY) {
      for (const end of ends.filter(Boolean)) {
        const next = end - Math.sign(end);
        withOneOdd(dtype, next, end, (x, _, length) => {
          assert.deepEqual(numbersOf(pp.averagePool(x, whole(length))), [end], dtype);
          assert.equal(pp.reduceMean(x), (end * (length - 1) + next) / length, dtype);
        });
        assert.deepEqual(numbersOf(pp.averagePool(line(dtype, [end, next]), whole(2))), [end]);
      }
    }
  });

  test('the lowest value is still data beside missing elements', () => {
    for (const dtype of TYPES) {
      const [lowest, highest] = limitsOf(dtype);
      for (const ignore of isFloat(dtype) ? [NaN, highest] : [highest]) {
        withOneOdd(dtype, lowest, ignore, (x, at) =>
          assert.deepEqual(winners(x, { ignore }), [lowest, at], dtype),
        );
      }
    }
  });

  test('where nothing is left, the value is ignore, unclamped, and the index -1', () => {
    for (const dtype of TYPES) {
      const ignore = 100;
      const x = line(dtype, Array(67).fill(ignore));
      assert.deepEqual(winners(x, { ignore }), [ignore, -1], dtype);
      const clamped = { ...whole(67), clamp: [0, 6], ignore };
      const empty = pp.envelope(line(dtype, [1]), { edges: [0, 0], ignore });
      const masked = pp.reduceMin(line(dtype, [1]), { axes: 0, mask: new Uint8Array(1), ignore });
      const results = [pp.minPool(x, clamped), pp.averagePool(x, clamped), empty.min, masked];
      assert.deepEqual(results.flatMap(numbersOf), Array(4).fill(ignore), dtype);
      assert.equal(pp.argMin(x, { axis: 0, ignore, indexType: 'uint8' }).data[0], 255);
    }
    const narrow = { axis: 0, ignore: 1, indexType: 'uint8' };
    assert.throws(() => pp.argMax(new Uint8Array(256), narrow), /RangeError: argMax: .*255/);
  });

  test('ignore is rounded to a float type, and is nothing to an integer type that lacks it', () => {
    const least = (x, ignore) => pp.reduceMin(x, { ignore });
    assert.equal(least(Float32Array.of(-0.1, 3), -0.1), 3);
    assert.equal(least(Float64Array.of(Math.fround(-0.1), 3), -0.1), Math.fround(-0.1));
    assert.equal(least(line('float16', [-2048, 3]), -2048.5), 3);
    assert.equal(least(Float32Array.of(0, -0, 3), -0), 3);
    assert.equal(least(Float32Array.of(NaN, -1), -1), NaN);
    const payloads = new Float32Array(Uint32Array.of(0xffc00123, 0x7f800001, 0).buffer);
    assert.equal(least(payloads, NaN), 0);
    for (const ignore of [NaN, 256, -256, 0.5]) assert.equal(least(Uint8Array.of(0, 9), ignore), 0);
  });

  test('missing elements leave the divisor, come last in a ranking, and are no peaks', () => {
    for (const dtype of TYPES) {
      const ignore = isFloat(dtype) ? NaN : 100;
      const x = line(dtype, [8, ignore, 4]);
      const means = (countPadding) =>
        numbersOf(pp.averagePool(x, { window: [3], padding: 'same', countPadding, ignore }));
      assert.deepEqual(means(false), [8, 6, 4], dtype);
      assert.deepEqual(means(true), [4, 6, 2], dtype);
      for (const largest of [true, false]) {
        const { values, indices } = pp.topK(x, { k: 3, largest, ignore });
        const [first, second] = largest ? [0, 2] : [2, 0];
        assert.deepEqual(numbersOf(indices), [first, second, -1], dtype);
        assert.equal(numbersOf(values)[2], ignore, dtype);
        const peaks = pp.findPeaks(x, { window: [3], largest, ignore });
        assert.deepEqual(numbersOf(peaks.coordinates), [first, second], dtype);
      }
    }
  });

  test('an integer average of real data is never ignore, but moves toward the exact mean', () => {
    for (const [dtype, [lowest]] of SUMMED_EXACTLY) {
      const ignore = lowest < 0 ? 0 : 50;
      for (const [steps, moved] of [
        [[-3, 3, 0], 1],
        [[-3, 1, 1], -1],
        [[3, -1, -1], 1],
      ]) {
        const numbers = Array(67).fill(steps).flat();
        const x = line(
          dtype,
          numbers.map((step) => ignore + step),
        );
        const thirds = { window: [3], strides: 3, ignore };
        const want = Array(67).fill(ignore + moved);
        assert.deepEqual(numbersOf(pp.averagePool(x, thirds)), want, dtype);
        const adaptive = pp.adaptiveAveragePool(x, { outputSize: [67], ignore });
        assert.deepEqual(numbersOf(adaptive), want, dtype);
        const clamped = pp.averagePool(x, { ...thirds, clamp: [ignore, ignore] });
        assert.deepEqual(numbersOf(clamped), Array(67).fill(ignore), dtype);
      }
    }
  });

  test('a spike shows in exactly one bucket', () => {
    for (const length of [5, 67]) {
      for (let buckets = 1; buckets <= length; buckets++) {
        for (let at = 0; at < length; at++) {
          const { max } = pp.envelope(new Int16Array(length).with(at, 9), { buckets });
          assert.equal(max.data.filter(Boolean).length, 1, `${at} of ${length} in ${buckets}`);
        }
      }
    }
    assert.deepEqual(numbersOf(pp.envelope([1, 2], { buckets: 5 }).max), [1, 1, 1, 2, 2]);
  });

  test('an empty series has empty buckets, and slides to nothing', () => {
    const resident = pp.alloc('float32', [0]);
    for (const x of [
      [],
      new Float32Array(),
      resident,
      pp.view(new Float32Array(3), { size: [0] }),
    ]) {
      for (const cut of [{ buckets: 2 }, { edges: [0, 0, 0] }]) {
        const { min, max, maxIndices } = pp.envelope(x, { ...cut, indices: true });
        const twice = [Infinity, -Infinity, -1].map((each) => [each, each]);
        assert.deepEqual([min, max, maxIndices].map(numbersOf), twice);
        assert.deepEqual(numbersOf(pp.envelope(x, { ...cut, ignore: NaN }).min), [NaN, NaN]);
      }
      assert.deepEqual(pp.envelope(x, { bucketSize: 4 }).max.shape, [0]);
      for (const padding of ['same', 'same-lower']) {
        const sliding = { window: [3], padding };
        for (const pool of [pp.maxPool, pp.minPool, pp.averagePool, pp.l2Pool]) {
          assert.deepEqual(pool(x, sliding).shape, [0]);
        }
        assert.deepEqual(pp.argMaxPool(x, sliding).indices.shape, [0]);
      }
      assert.deepEqual(pp.findPeaks(x, { window: [3] }).values.shape, [0]);
      assert.throws(() => pp.maxPool(x, whole(3)), RangeError);
    }
    resident.dispose();
  });

  test('a plateau gives all of its points or its first, and valleys come lowest first', () => {
    for (const dtype of TYPES) {
      const x = line(dtype, [1, 7, 7, 7, 2, 2, 9, 0]);
      const found = (options) =>
        numbersOf(pp.findPeaks(x, { window: [3], ...options }).coordinates);
      assert.deepEqual(found({}), [6, 1, 2, 3], dtype);
      assert.deepEqual(found({ plateaus: 'first' }), [6, 1], dtype);
      assert.deepEqual(found({ largest: false }), [7, 0, 4, 5, 2], dtype);
      assert.deepEqual(
        found({ largest: false, plateaus: 'first', threshold: 7 }),
        [7, 0, 4],
        dtype,
      );
    }
  });

  test('one channel and a threshold give a binary mask', () => {
    const scores = { data: Float32Array.of(0.5, 0.75, -Infinity, NaN), shape: [1, 1, 4] };
    const options = { size: [1, 4], layout: 'nchw', indexType: 'uint8' };
    const mask = pp.labelMap(scores, { ...options, labels: [255], threshold: 0.5, background: 9 });
    assert.deepEqual(numbersOf(mask), [9, 255, 9, 9]);
  });

  test('the extreme temperatures give a choice and an even share', () => {
    const x = Float32Array.of(3, -Infinity, 1);
    assert.deepEqual(numbersOf(pp.softmax(x, { temperature: 1e-30 })), [1, 0, 0]);
    const [first, masked, last] = pp.softmax(x, { temperature: 1e30 }).data;
    assert.deepEqual([masked, last], [0, first]);
    assert.ok(Math.abs(first - 0.5) < 1.5e-5, `${first}`);
  });

  test('a footprint is not mirrored, and hides even a NaN', () => {
    const options = { ...whole(3), footprint: Uint8Array.of(1, 1, 0) };
    assert.deepEqual(numbersOf(pp.maxPool(Float32Array.of(1, 2, NaN), options)), [2]);
  });

  test('an ellipse grows a point into its own shape', () => {
    const x = tensor('uint8', [5, 7], Array(35).fill(0).with(17, 1));
    const { data } = pp.maxPool(x, { window: [5, 7], padding: 'same', footprint: 'ellipse' });
    assert.equal(data.join(''), ['0001000', '1111111', '1111111', '1111111', '0001000'].join(''));
  });

  test('a round brush of radius 0 changes nothing', () => {
    const x = tensor('uint8', [2, 2], [1, 9, 4, 0]);
    for (const pool of [pp.maxPool, pp.minPool]) {
      assert.deepEqual(pool(x, { window: [1, 1], padding: 'same', footprint: 'ellipse' }), x);
    }
  });

  test('long lists of edges and labels arrive whole', () => {
    const data = Int16Array.from({ length: 5000 }, (_, i) => i);
    const edges = BigInt64Array.from({ length: 5001 }, (_, i) => BigInt(i));
    assert.deepEqual(pp.envelope(data, { edges }).max.data, data);
    const scores = { data: Float32Array.from(data), shape: [5000, 1, 1] };
    const labels = Uint32Array.from(data, (i) => 0xff000000 + i);
    const colours = pp.labelMap(scores, { size: [1, 1], layout: 'nchw', labels }).data;
    assert.deepEqual(new Uint32Array(colours.buffer), labels.slice(-1));
  });

  test('options that make no sense are refused', () => {
    const x = { data: new Float32Array(16), shape: [4, 4] };
    const brush = (window, footprint) => () => pp.maxPool(x, { window, strides: 1, footprint });
    const map = (options) => () =>
      pp.labelMap({ ...x, shape: [1, 4, 4] }, { size: [2, 2], layout: 'nchw', ...options });
    for (const [call, pattern] of [
      [brush([3, 4], 'ellipse'), /RangeError: maxPool: .*ellipse/],
      [brush([1, 3], 'ellipse'), /RangeError: maxPool: .*ellipse/],
      [brush([2, 2], new Uint8Array(4)), /RangeError: maxPool: .*footprint/],
      [brush([2, 2], Uint8Array.of(1, 1, 1)), /RangeError: maxPool: .*footprint/],
      [() => pp.envelope(x, { edges: [0, 3, 2] }), /RangeError: envelope: .*edges/],
      [() => pp.envelope(x, { edges: [0, 5] }), /RangeError: envelope: .*edges/],
      [() => pp.envelope(x, { edges: [0, 4], buckets: 1 }), /TypeError: envelope: .*edges/],
      [() => pp.softmax(x, { temperature: 0 }), /RangeError: softmax: .*temperature/],
      [() => pp.softmax(x, { temperature: NaN }), /RangeError: softmax: .*temperature/],
      [map({ threshold: 0 }), /TypeError: labelMap: .*background/],
      [map({ background: 0 }), /TypeError: labelMap: .*threshold/],
      [map({ labels: [1, 2] }), /RangeError: labelMap: .*labels/],
      [map({ labels: [256], indexType: 'uint8' }), /RangeError: labelMap: .*label/],
    ]) {
      assert.throws(call, pattern);
    }
  });
});
