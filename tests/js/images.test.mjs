// Images as canvases and decoders hand them out, and what sets them apart from other tensors.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { ARRAYS } from './conformance/compare.mjs';
import { bytesOf, LIMITS } from './support/tensors.mjs';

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
