// Tensors and options in the forms that users bring. The browser tests add a real ImageData and
// Float16Array, which Node 20 lacks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { fromHalf } from './conformance/compare.mjs';
import { casesOf, OPERATORS, takesOut } from './support/cases.mjs';
import { assertMatches, bytesOf, dirty, mapTensors } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';
import { requireTool } from './tools/index.mjs';

const { Tensor: OrtTensor } = requireTool('onnxruntime-common');
const otherRealm = runInNewContext('globalThis');
const GUARD = 0xa5;

/** A copy of `data` amid guard bytes, at the least alignment that its type allows. */
function amid(Memory, data) {
  const margin = data.BYTES_PER_ELEMENT * 3;
  const buffer = new Memory(data.byteLength + 2 * margin);
  new Uint8Array(buffer).fill(GUARD).set(bytesOf(data), margin);
  return new data.constructor(buffer, margin, data.length);
}

function assertGuardsIntact({ data }) {
  const bytes = new Uint8Array(data.buffer);
  const guards = [
    ...bytes.slice(0, data.byteOffset),
    ...bytes.slice(data.byteOffset + data.byteLength),
  ];
  assert.ok(guards.every((byte) => byte === GUARD));
}

const FORMS = {
  subarrays: (x) => ({ ...x, data: amid(ArrayBuffer, x.data) }),
  'views on a SharedArrayBuffer': (x) => ({ ...x, data: amid(SharedArrayBuffer, x.data) }),
  "another realm's arrays": ({ data, shape, dtype }) => ({
    data: new otherRealm[data.constructor.name](data),
    shape: otherRealm.Array.from(shape),
    dtype,
  }),
  // Its class has no `bfloat16`.
  'ONNX Runtime tensors': ({ data, shape, dtype }) =>
    dtype === 'bfloat16'
      ? { data: data.slice(), dims: shape, type: dtype }
      : new OrtTensor(dtype, data.slice(), shape),
  'tensors with no dtype': ({ data, shape, dtype }) =>
    data instanceof Uint16Array
      ? { data: data.slice(), shape, dtype }
      : { data: data.slice(), shape },
};

/** Reads any of those forms. */
const plain = (x, { dtype }) => ({ data: x.data, shape: [...(x.dims ?? x.shape)], dtype });
const likeWanted = (result, want, read = plain) =>
  'numbers' in want
    ? read(result, want)
    : Object.fromEntries(Object.keys(want).map((key) => [key, read(result[key], want[key])]));

const cases = OPERATORS.flatMap((operator) => casesOf(operator, { count: 6, elements: 200 }));
const halve = { window: [2], strides: 2 };

onEveryVariant((pp) => {
  for (const [name, form] of Object.entries(FORMS)) {
    test(`reads and writes ${name}`, () => {
      for (const one of cases) {
        const { operator, options, want, label } = one;
        const input = mapTensors(one.input, form);
        const result = pp[operator](input, options);
        assertMatches(operator === 'fill' ? plain(result, want) : result, want, label);
        if (operator === 'fill') assertGuardsIntact(input);
        if (!takesOut(one)) continue;

        const out = mapTensors(want, (x) => form(dirty(x)));
        pp[operator](input, { ...options, out });
        assertMatches(likeWanted(out, want), want, label);
        mapTensors(likeWanted(out, want), assertGuardsIntact);
      }
    });
  }

  test('a bare array has one axis, and the result keeps its class', () => {
    for (const Class of [Float32Array, Uint8Array, Uint8ClampedArray, Int8Array, Int16Array]) {
      const { data, shape } = pp.maxPool(Class.of(1, 5, 7, 2), halve);
      assert.deepEqual([data, shape], [Class.of(5, 7), [2]]);
    }
  });

  test("a Buffer and another realm's array give this realm's plain class", () => {
    for (const input of [Buffer.from([1, 5, 7, 2]), otherRealm.Uint8Array.of(1, 5, 7, 2)]) {
      const want = { data: Uint8Array.of(5, 7), shape: [2], dtype: 'uint8' };
      assert.deepEqual(pp.maxPool(input, halve), want);
    }
  });

  test('a result owns its memory, even for a resident input', () => {
    const input = pp.alloc('float32', [64]);
    const { data } = pp.maxPool(input, halve);
    input.dispose();
    assert.deepEqual([data.byteOffset, data.buffer.byteLength], [0, 128]);
  });

  test('an image is [height, width, 4] and channels last', () => {
    const data = Uint8ClampedArray.of(1, 9, 3, 255, 8, 2, 4, 0);
    const image = { data, width: 2, height: 1 };
    assert.deepEqual(pp.maxPool(image, { window: [1, 2], strides: 1 }), {
      data: Uint8ClampedArray.of(8, 9, 4, 255),
      shape: [1, 1, 4],
      dtype: 'uint8',
      width: 1,
      height: 1,
      channels: 4,
    });
    assert.deepEqual(
      pp.adaptiveMinPool(image, { outputSize: [1, 1] }).data,
      Uint8ClampedArray.of(1, 2, 3, 0),
    );
    assert.equal(pp.fill(image, { value: [1, 2, 3, 4], start: [0, 1, 0] }), image);
    assert.deepEqual([...data], [1, 9, 3, 255, 1, 2, 3, 4]);
  });

  test('an image may have any type, and any number of channels', () => {
    const options = { window: [1, 2], strides: 1 };
    const sharp = {
      format: 'raw',
      width: 2,
      height: 1,
      channels: 3,
      premultiplied: false,
      size: 6,
    };
    const rgb = pp.maxPool({ data: Buffer.from([1, 9, 3, 8, 2, 4]), ...sharp }, options);
    assert.deepEqual([rgb.data, rgb.shape], [Uint8Array.of(8, 9, 4), [1, 1, 3]]);
    const depth = { data: Float32Array.of(1, 2), width: 2, height: 1, channels: 1 };
    assert.deepEqual(pp.maxPool(depth, options).shape, [1, 1, 1]);
  });

  test('a tensor with no shape has one axis', () => {
    assert.equal(pp.argMax({ data: Int8Array.of(1, 3, 2) }), 1);
    assert.equal(pp.reduceMax({ data: Uint16Array.of(0x3c00), type: 'float16' }), 1);
  });

  test("bool and ndarray's names are read as our types", () => {
    for (const [Class, dtype] of [
      [Uint8Array, 'bool'],
      [Uint8Array, 'buffer'],
      [Uint8ClampedArray, 'uint8_clamped'],
    ]) {
      const want = { data: Class.of(1, 0), shape: [2], dtype: 'uint8' };
      assert.deepEqual(pp.maxPool({ data: Class.of(0, 1, 0, 0), shape: [4], dtype }, halve), want);
    }
    for (const mask of [
      { data: BigInt64Array.of(0n, 1n), dtype: 'bigint64' },
      { data: BigUint64Array.of(0n, 1n), dtype: 'biguint64' },
    ]) {
      assert.deepEqual(pp.reduceMax(Int8Array.of(9, 1), { axes: 0, mask }).data, Int8Array.of(1));
    }
  });

  test('out may be a bare array, or differ by axes of size 1', () => {
    for (const one of cases.filter(takesOut)) {
      const { operator, input, options, want, label } = one;
      const denseLike = (out, { shape, dtype }) => ({ data: out.data ?? out, shape, dtype });
      for (const form of [
        (x) => x.data,
        (x) => ({ data: x.data, shape: [1, ...x.shape.filter((size) => size !== 1), 1] }),
      ]) {
        const out = mapTensors(want, (x) => form(dirty(x)));
        assert.equal(pp[operator](input, { ...options, out }), out, label);
        assertMatches(likeWanted(out, want, denseLike), want, label);
      }
    }
  });

  test("options may be a class's getters, and a getter may call the library", () => {
    const x = { data: Float32Array.of(1, 4, 3, 2), shape: [2, 2] };
    class Options {
      get axes() {
        return pp.argMax(Int8Array.of(0, 5), { axis: 0 }).data[0];
      }
    }
    const unlisted = Object.defineProperty({}, 'axes', { value: 1 });
    for (const options of [new Options(), unlisted]) {
      assert.deepEqual(pp.reduceMax(x, options).data, Float32Array.of(4, 3));
    }
  });

  test('every float16 comes back as the right number', () => {
    const x = { data: new Uint16Array(1), shape: [1], dtype: 'float16' };
    for (let bits = 0; bits < 0x10000; bits += 31) {
      x.data[0] = bits;
      assert.equal(pp.reduceMax(x), fromHalf(bits));
    }
  });

  test('NaN payloads survive the copies, whole, in long rows and in short ones', () => {
    for (const width of [1, 3, 100, 3000]) {
      const bits = Uint32Array.from({ length: 4 * width }, (_, i) => 0xff800001 + i);
      const x = { data: new Float32Array(bits.buffer), shape: [4, width] };
      const padded = new Uint32Array(pp.pad(x, { padding: [0, [1, 0]] }).data.buffer);
      assert.deepEqual(padded.filter(Boolean), bits);
      const { values } = pp.topK(x, { k: 1, axis: 0 });
      assert.deepEqual(new Uint32Array(values.data.buffer), bits.slice(0, width));
    }
  });

  test('masks may be 64-bit or bool, and every bit of an entry counts', () => {
    const x = Float32Array.of(9, 1, 3);
    for (const mask of [
      BigInt64Array.of(0n, 1n, 1n << 32n),
      BigUint64Array.of(0n, 1n, 1n << 63n),
      Uint16Array.of(0, 1, 0x8000),
      new OrtTensor('bool', Uint8Array.of(0, 1, 1), [3]),
      new OrtTensor('int64', BigInt64Array.of(0n, -1n, 2n), [3]),
    ]) {
      assert.deepEqual(pp.reduceMean(x, { axes: 0, mask }).data, Float32Array.of(2));
    }
  });

  test('indices may be int32, uint32 or int64', () => {
    for (const indices of [Int32Array.of(2, 0), Uint32Array.of(2, 0), BigInt64Array.of(2n, 0n)]) {
      const { data } = pp.maxUnpool({ values: Int8Array.of(4, 5), indices }, { outputSize: [3] });
      assert.deepEqual(data, Int8Array.of(5, 0, 4));
    }
  });

  test('maxUnpool goes by the indexing that a pooled result names', () => {
    const x = { data: Int8Array.of(3, 8, 6, 1, 2, 9, 5, 4), shape: [2, 4] };
    const window = { ...halve, layout: 'nchw' };
    const unpool = (pooled, more) => pp.maxUnpool(pooled, { ...window, outputSize: [4], ...more });
    const blank = (Class) => ({ data: new Class(4), shape: [2, 2] });
    const reused = { values: blank(Int8Array), indices: blank(Int32Array) };
    for (const [operator, want] of [
      ['argMaxPool', Int8Array.of(0, 8, 6, 0, 0, 9, 5, 0)],
      ['argMinPool', Int8Array.of(3, 0, 0, 1, 2, 0, 0, 4)],
    ]) {
      for (const indexing of ['window', 'flat', 'plane']) {
        for (const out of [undefined, Object.freeze({ ...reused }), reused]) {
          const pooled = pp[operator](x, { ...window, indexing: indexing.toUpperCase(), out });
          assert.equal(pooled.indexing, indexing === 'plane' ? undefined : indexing);
          assert.deepEqual(unpool(pooled).data, want);
          assert.deepEqual(unpool(pooled, { indexing }).data, want);
        }
      }
    }
    assert.deepEqual(Object.keys(reused), ['values', 'indices']);
    const flat = pp.argMaxPool(x, { ...window, indexing: 'flat' });
    assert.throws(() => unpool(flat, { indexing: 'plane' }), /RangeError: .*'flat'.*got 'plane'/);
    assert.throws(() => unpool({ ...flat, indexing: 'row' }), /RangeError: .*input\.indexing/);
  });

  test('options may be in any case, undefined, inherited, or typed arrays', () => {
    const x = { data: Float32Array.of(1, 2, 3), shape: Int32Array.of(1, 3) };
    const options = { window: Int32Array.of(2), strides: 2, padding: 'Same', layout: 'NCHW' };
    for (const given of [options, { ...options, clamp: undefined }, Object.create(options)]) {
      assert.deepEqual(pp.maxPool(x, given).data, Float32Array.of(2, 3));
    }
    assert.equal(pp.reduceMax(x, { axes: undefined }), 3);
    assert.deepEqual(pp.findPeaks(x, { window: [1, 1], limit: Infinity }).values.shape, [3]);
  });

  test('empty tensors and scalars are ordinary', () => {
    assert.equal(pp.reduceMax(new Float32Array()), -Infinity);
    assert.equal(pp.reduceMin(new Int8Array()), 127);
    assert.equal(pp.reduceMax({ data: Int16Array.of(-4), shape: [] }), -4);
    const noBatch = { data: new Uint8Array(), shape: [0, 3, 4] };
    assert.deepEqual(pp.maxPool(noBatch, { ...halve, layout: 'nchw' }).shape, [0, 3, 2]);
    assert.deepEqual(pp.findPeaks(new Uint8Array(5), { window: [3], threshold: 0 }), {
      values: { data: new Uint8Array(), shape: [0], dtype: 'uint8' },
      coordinates: { data: new Int32Array(), shape: [0, 1], dtype: 'int32' },
    });
  });

  test('the type of out stands in for indexType and resultType', () => {
    const x = { data: Uint16Array.of(0x3c00, 0x3c00), shape: [1, 2], dtype: 'float16' };
    assert.deepEqual(pp.argMax(x, { axis: 1, out: Uint8Array.of(9) }), Uint8Array.of(0));
    const out = { data: new Float32Array(2), shape: [1, 2] };
    assert.deepEqual(pp.softmax(x, { out }).data, Float32Array.of(0.5, 0.5));
  });

  test('operators need no this', () => {
    const { argMin } = pp;
    assert.equal(argMin(Int8Array.of(3, -1, 2)), 1);
  });
});
