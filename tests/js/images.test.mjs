// Images as canvases and decoders hand them out, and what sets them apart from other tensors.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { ARRAYS } from './conformance/compare.mjs';
import { createRandom } from './support/random.mjs';
import { bytesOf, LIMITS } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

const pp = await load();
const counting = (length) => Uint8Array.from({ length }, (_, i) => i);
const copyOf = (x, out) => pp.pad(x, { padding: [0, 0, 0], out });
const sizeOf = ({ height, width, channels }) => [height, width, channels];

const DEPTHS = {
  char: 'int8',
  uchar: 'uint8',
  short: 'int16',
  ushort: 'uint16',
  int: 'int32',
  uint: 'uint32',
  float: 'float32',
  double: 'float64',
};

/** A grey image of two pixels, as bytes that start `shift` bytes into their buffer. */
function raw(depth, elements, shift = 0) {
  const data = Buffer.from(new ArrayBuffer(shift + elements.byteLength), shift);
  data.set(bytesOf(elements));
  return { data, format: 'raw', width: 2, height: 1, channels: 1, depth, premultiplied: false };
}

test('stated channels hold, even where the length fits RGBA', () => {
  const rgba = { data: counting(8), width: 2, height: 1 };
  for (const channels of [1, 2, 3]) {
    const call = () => pp.reduceMax({ ...rgba, channels });
    assert.throws(call, new RegExp(`RangeError: .*\\[1, 2, ${channels}\\], got 8`));
  }
  assert.deepEqual(
    [...copyOf({ ...rgba, channels: 3, strides: [8, 4, 1] }).data],
    [0, 1, 2, 4, 5, 6],
  );
  const plane = { data: counting(16), width: 2, height: 2, channels: 1, stride: 8 };
  assert.deepEqual([...copyOf(plane).data], [0, 1, 8, 9]);
});

test('bytes with a depth are read as that type, wherever they start', () => {
  for (const [depth, dtype] of Object.entries(DEPTHS)) {
    const elements = ARRAYS[dtype].from(LIMITS[dtype] ?? [-0.5, 1e30]);
    for (const image of [0, 1, 8].map((shift) => raw(depth, elements, shift))) {
      const copy = copyOf(image);
      assert.deepEqual([copy.data, copy.dtype], [elements, dtype], depth);
    }
    assert.deepEqual(copyOf({ ...raw(depth, elements), data: elements }).data, elements, depth);
  }
  assert.equal(pp.reduceMax({ data: counting(8), width: 2, height: 1, depth: 16 }), 7);
});

test('bytes with a depth are written and viewed in place, or not at all', () => {
  const image = raw('float', Float32Array.of(1, 2));
  assert.equal(pp.fill(image, { value: 0.5 }), image);
  pp.fill(pp.view(image, { start: [0, 1, 0] }), { value: -3 });
  assert.deepEqual(new Float32Array(image.data.buffer), Float32Array.of(0.5, -3));

  const misaligned = raw('float', Float32Array.of(1, 2), 1);
  for (const call of [
    () => pp.fill(misaligned, { value: 0 }),
    () => pp.view(misaligned),
    () => copyOf(image, misaligned),
  ]) {
    assert.throws(call, /RangeError: .*byteOffset must be a multiple of 4/);
  }
  assert.throws(() => copyOf({ ...image, data: counting(9) }), /RangeError: .*multiple of 4.*9/);
  assert.throws(() => copyOf({ ...image, dtype: 'uint8' }), /TypeError: .*dtype .*depth/);
});

test('halves without channels are RGBA', () => {
  const data = Uint16Array.of(0x3c00, 0, 0, 0x3c00, 0, 0x3800, 0, 0x3c00);
  const image = { data, width: 2, height: 1, dtype: 'float16' };
  const pooled = pp.maxPool(image, { window: [1, 2], strides: 1 });
  assert.deepEqual(pooled.data, Uint16Array.of(0x3c00, 0x3800, 0, 0x3c00));
  assert.throws(
    () => copyOf({ ...image, dtype: 'uint16' }),
    /TypeError: .*channels must be stated/,
  );
});

test('an image that is pooled or padded is an image', () => {
  const image = { data: Float32Array.from(counting(72)), width: 6, height: 4, channels: 3 };
  const halve = { window: [2, 2], strides: 2 };
  const pooled = pp.argMaxPool(image, halve);
  for (const result of [
    ...['maxPool', 'minPool', 'averagePool', 'l2Pool'].map((name) => pp[name](image, halve)),
    ...['Max', 'Min', 'Average'].map((x) => pp[`adaptive${x}Pool`](image, { outputSize: [2, 3] })),
    pooled.values,
    pooled.indices,
    pp.argMinPool(image, halve).values,
    pp.pad(pp.view(image, { size: [1, 1, 2] }), { padding: [[1, 0], 1, [0, 1]] }),
  ]) {
    assert.deepEqual(sizeOf(result), [2, 3, 3]);
    assert.deepEqual(pp.maxPool(result, halve).shape, [1, 1, 3]);
  }
  assert.deepEqual(sizeOf(pp.maxUnpool(pooled, { outputSize: [4, 6] })), [4, 6, 3]);
});

test('other results are not, and neither is an out or a result of another shape', () => {
  const image = { data: counting(16), width: 2, height: 2 };
  const same = (...window) => ({ window, padding: 'same' });
  const out = { data: new Uint8Array(16), shape: [2, 2, 4], dtype: 'uint8' };
  for (const result of [
    pp.maxPool(image, same(1)),
    pp.maxPool(image, same(1, 1, 1)),
    pp.maxPool(image, { ...same(1, 1), layout: 'nchw' }),
    pp.maxPool(image, { ...same(1, 1), out }),
    pp.reduceMax(image, { axes: 2, keepDims: true }),
  ]) {
    assert.deepEqual(Object.keys(result), ['data', 'shape', 'dtype']);
  }
  const reshaped = { ...copyOf(image), shape: [4, 2, 2] };
  assert.throws(() => pp.maxPool(reshaped, same(1, 1)), /TypeError: .*layout/);
});

const redThenClear = {
  data: Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 0, 0),
  width: 2,
  height: 1,
};
const [WEIGHTED, UNWEIGHTED] = [
  [255, 0, 0, 128],
  [128, 0, 0, 128],
];
const AVERAGES = [
  (x, options) => pp.averagePool(x, { window: [1, 2], strides: 2, ...options }),
  (x, options) => pp.adaptiveAveragePool(x, { outputSize: [1, 1], ...options }),
];

test('alpha is the default for an image of RGBA bytes, and for nothing else', () => {
  const { data } = redThenClear;
  const tensor = { data, shape: [1, 2, 4] };
  for (const average of AVERAGES) {
    for (const [x, options, want] of [
      [redThenClear, {}, WEIGHTED],
      [{ ...redThenClear, channels: 4 }, { layout: 'nhwc' }, WEIGHTED],
      [pp.view(redThenClear), {}, WEIGHTED],
      [copyOf(redThenClear), {}, WEIGHTED],
      [redThenClear, { ignore: NaN }, WEIGHTED],
      [tensor, { layout: 'nhwc', alpha: true }, WEIGHTED],
      [tensor, { layout: 'nhwc' }, UNWEIGHTED],
      [redThenClear, { alpha: false }, UNWEIGHTED],
      [redThenClear, { ignore: 7 }, UNWEIGHTED],
      [{ ...redThenClear, data: Int16Array.from(data), channels: 4 }, {}, UNWEIGHTED],
      [pp.view(redThenClear, { size: [1, 2, 3] }), {}, [128, 0, 0]],
    ]) {
      assert.deepEqual([...average(x, options).data], want, JSON.stringify(options));
    }
  }
  const same = (...window) => ({ window, padding: 'same' });
  for (const options of [{ ...same(1, 1), layout: 'nchw' }, same(1, 1, 1)]) {
    const hidden = { ...redThenClear, data: data.with(4, 9) };
    assert.deepEqual(pp.averagePool(hidden, options).data, hidden.data);
  }
});

test('alpha is refused for other input, and beside ignore', () => {
  const floats = { ...redThenClear, data: new Float32Array(8), channels: 4 };
  for (const average of AVERAGES) {
    for (const [x, options] of [
      [redThenClear, { ignore: 0 }],
      [redThenClear, { ignore: NaN }],
      [redThenClear, { layout: 'nchw' }],
      [redThenClear, { alpha: 1 }],
      [floats, {}],
      [pp.view(redThenClear, { size: [1, 2, 3] }), {}],
      [{ data: redThenClear.data, shape: [2, 4] }, {}],
    ]) {
      assert.throws(() => average(x, { alpha: true, ...options }), /TypeError: .*alpha/);
    }
  }
});

/** The average of a box of an image, as far as that lies inside it. */
function weightedPixel({ data, width, height }, top, left, side) {
  const sums = [0, 0, 0, 0];
  let count = 0;
  for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++, count++) {
      const pixel = data.subarray(4 * (y * width + x));
      for (let c = 0; c < 4; c++) sums[c] += (c < 3 ? pixel[c] : 1) * pixel[3];
    }
  }
  return sums.map((sum, c) => Math.round(sum / (c < 3 ? sums[3] || 1 : count)));
}

onEveryVariant((variant) => {
  test('colours are weighted by alpha, in blurs and in thumbnails', () => {
    const { int, pick, list } = createRandom(5);
    for (const [width, height] of [
      [6, 6],
      [42, 12],
      [210, 60],
    ]) {
      const byte = (i) => (i % 4 < 3 ? int(0, 255) : pick([0, 0, 1, 255, int(0, 255)]));
      const image = { data: Uint8Array.from(list(4 * width * height, byte)), width, height };
      const check = (result, pixel) => {
        const at = (i) => pixel(Math.floor(i / result.width), i % result.width);
        assert.deepEqual([...result.data], list(result.data.length / 4, at).flat());
      };
      for (const side of [1, 3, 9]) {
        const blurred = variant.averagePool(image, { window: [side, side], padding: 'same' });
        check(blurred, (y, x) => weightedPixel(image, y - (side >> 1), x - (side >> 1), side));
      }
      for (const side of [2, 3, 6]) {
        const block = (y, x) => weightedPixel(image, y * side, x * side, side);
        const outputSize = [height / side, width / side];
        check(variant.averagePool(image, { window: [side, side], strides: side }), block);
        check(variant.adaptiveAveragePool(image, { outputSize }), block);
      }
    }
  });
});
