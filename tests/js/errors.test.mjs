// What each mistake is called, and that its message says how to mend it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInThisContext } from 'node:vm';

import { load } from 'poolpack';

const pp = await load();
const four = Float32Array.of(1, 2, 3, 4);
const square = { data: four, shape: [2, 2] };
const halve = { window: [2], strides: 2 };

/** Each row is a call and a pattern for "Kind: message". */
function refuses(name, rows) {
  test(name, () => {
    for (const [call, pattern] of rows) assert.throws(call, pattern, String(call));
  });
}

test('the conversion that an error advises works, and gives a type that the operator takes', () => {
  const modes = (data) => pp.modePool(data, halve).data;
  const kept = (mask) => pp.reduceMean(four, { axes: 0, mask }).data;
  const norms = (data) => pp.l2Pool(data, halve).data;
  const chances = (data) => pp.softmax(data).data;
  const places = (indices) => pp.maxUnpool({ values: [7], indices }, { outputSize: [2] }).data;
  for (const [call, data, want] of [
    [modes, Float64Array.of(-7, 16777217), [-7]],
    [kept, Float32Array.of(0.5, 0, 256, 0), [2]],
    [norms, Int16Array.of(-3, 4), [5]],
    [norms, Uint16Array.of(3, 4), [5]],
    [chances, Float64Array.of(9, 9), [0.5, 0.5]],
    [chances, BigInt64Array.of(9n, 9n), [0.5, 0.5]],
    [places, Uint8Array.of(1), [0, 7]],
    [places, Float64Array.of(1), [0, 7]],
    [places, BigUint64Array.of(1n), [0, 7]],
  ]) {
    assert.throws(
      () => call(data),
      ({ name, message }) => {
        const [, advice] = message.match(/convert it with (.*\))/);
        assert.deepEqual([...call(runInThisContext(`(data) => ${advice}`)(data))], want, message);
        return name === 'TypeError';
      },
    );
  }
});

test('no conversion is advised where it would destroy the data', () => {
  const bands = Object.assign([four, four], { width: 2, height: 2 });
  const arrowVector = { data: [{ values: four }], type: { typeId: 3 }, length: 4 };
  const shorts = { data: new Uint8Array(4), width: 2, height: 1, channels: 1, depth: 'short' };
  const halves = { data: new Uint16Array(4), dtype: 'float16' };
  for (const call of [
    () => pp.reduceMax(bands),
    () => pp.reduceMax(arrowVector),
    () => pp.reduceMax(['1', 'x']),
    () => pp.softmax(shorts),
    () => pp.reduceMax(four, { axes: 0, mask: halves }),
    () => pp.fill([1, 2], { value: 0 }),
  ]) {
    assert.throws(call, ({ name, message }) => name === 'TypeError' && !/convert/.test(message));
  }
});

refuses('an unsupported array is named', [
  [() => pp.reduceMax([four]), /TypeError: reduceMax: input\[0\] .*Float32Array.*one .* at a time/],
  [() => pp.reduceMax({ data: [[1]] }), /TypeError: .*input\.data\[0\] .*flat/],
  [() => pp.reduceMax(new Uint16Array(2)), /TypeError: .*dtype: 'float16'.*dtype: 'uint16'/],
  [() => pp.reduceMax({ data: new Uint16Array(2) }), /TypeError: .*Uint16Array/],
  [() => pp.reduceMax(four, { axes: 0, mask: four }), /TypeError: reduceMax: mask .*got 'float32'/],
  [() => pp.reduceMax(four.buffer), /TypeError: .*an array.*got an ArrayBuffer/],
  [() => pp.reduceMax(), /TypeError: reduceMax: input .*got undefined/],
  [() => pp.maxUnpool(four, { outputSize: [4] }), /TypeError: .*\{ values, indices \}/],
]);

const listWith = (members) => Object.assign(Array(1000).fill(1), members);
const byte = () => new Uint8Array(1);

refuses('the members of a plain array do not count', [
  [
    () => pp.reduceMax(byte(), { axes: 0, mask: listWith({ data: byte(), shape: [1] }) }),
    /RangeError: reduceMax: .*mask.*1000/,
  ],
  [
    () => pp.envelope(byte(), { buckets: 1, out: listWith({ min: byte(), max: byte() }) }),
    /TypeError: envelope: out must be \{ min, max \}/,
  ],
]);

refuses('a tensor must agree with itself', [
  [() => pp.argMax({ data: four, rows: 2 }), /TypeError: argMax: input\.shape .*got undefined/],
  [() => pp.argMax({ data: four, shape: [5] }), /RangeError: .* 5 for the shape \[5\], got 4/],
  [() => pp.argMax({ data: four, shape: [-2, -2] }), /RangeError: .*negative.*\[-2, -2\]/],
  [() => pp.argMax({ ...square, dtype: 'uint8' }), /TypeError: .*Float32Array, got 'uint8'/],
  [() => pp.argMax({ data: new Uint8Array(3), width: 1, height: 1 }), /RangeError: .*\[1, 1, 4\]/],
  [() => pp.argMax({ data: four, width: 1, height: 1, channels: 3 }), /RangeError: .*\[1, 1, 3\]/],
  [() => pp.argMax({ data: async () => four, shape: [4] }), /TypeError: .*\.data .*got a function/],
  [() => pp.argMax({ data: four, width: 1, height: 1 }), /TypeError: .*channels .*RGBA bytes/],
]);

refuses('an operator names the types that it lacks', [
  [() => pp.softmax(new Uint8Array(2)), /TypeError: softmax: .*uint8/],
  [() => pp.l2Pool(new Int16Array(2), halve), /TypeError: l2Pool: .*int16/],
  [() => pp.softmax(new Float64Array(2)), /TypeError: softmax: .*float64/],
  [() => pp.topK(new Int8Array(2), { k: 1, resultType: 'float32' }), /TypeError: topK: resultType/],
]);

refuses('a choice on which frameworks disagree is asked for', [
  [() => pp.maxPool(four, { window: [2] }), /TypeError: maxPool: .*strides/],
  [() => pp.maxPool(square, halve), /TypeError: maxPool: .*layout.*nhwc.*nchw/],
]);

refuses('a bad option is named, with what it got and what it needs', [
  [() => pp.maxPool(four), /TypeError: maxPool: window must be a list .*got undefined/],
  [() => pp.maxPool(four, { ...halve, window: 2 }), /TypeError: .*window must be a list .*got 2/],
  [() => pp.maxPool(four, { ...halve, window: [] }), /RangeError: maxPool: window .*got 0/],
  [() => pp.maxPool(four, { ...halve, strides: 1.5 }), /RangeError: .*strides .*integer.*got 1\.5/],
  [() => pp.maxPool(four, { ...halve, strides: '2' }), /TypeError: .*strides .*integer, got '2'/],
  [() => pp.maxPool(four, { ...halve, strides: 0 }), /RangeError: maxPool: .*strides.*\b0\b/],
  [() => pp.maxPool(four, { ...halve, padding: 'full' }), /RangeError: .*'causal', got 'full'/],
  [() => pp.maxPool(four, { ...halve, ceilMode: 1 }), /TypeError: .*true or false, got 1/],
  [() => pp.maxPool(four, { ...halve, clamp: [6, 0] }), /RangeError: maxPool: .*clamp/],
  [() => pp.argMax(square, 1), /TypeError: argMax: options must be an object .*axis.*got 1/],
  [() => pp.reduceMax(square, { axes: [] }), /RangeError: reduceMax: axes/],
  [() => pp.reduceMax(square, { axes: [1, -1] }), /RangeError: reduceMax: .*ax[ei]s/],
  [() => pp.topK(four, { k: 5 }), /RangeError: topK: .*k.*5/],
  [() => pp.envelope(four, {}), /TypeError: envelope: .*buckets.*bucketSize/],
  [() => pp.pad(new Uint8Array(1), { padding: [1], value: 0.5 }), /RangeError: pad: .*value/],
  [() => pp.alloc('int4', [1]), /RangeError: alloc: dtype .*'int32'.*got 'int4'/],
  [() => pp.reduceMax(four, { ignore: '0' }), /TypeError: reduceMax: ignore must be a number/],
  [() => pp.maxPool(four, { ...halve, footprint: 'disc' }), /RangeError: .*'ellipse', got 'disc'/],
  [() => pp.envelope(four, { edges: [1] }), /RangeError: envelope: edges .*2 or more.*got 1/],
  [() => pp.envelope(four, { edges: [0, 1.5] }), /RangeError: envelope: edges.*integer.*1\.5/],
]);

test('an unknown option names the one that means the same', () => {
  const meanings = {
    averagePool: {
      stride: 'strides',
      kernelSize: 'window',
      kernel_shape: 'window',
      windowDimensions: 'window',
      pads: 'padding',
      pad: 'padding',
      dilation: 'dilations',
      ceil_mode: 'ceilMode',
      countIncludePad: 'countPadding',
      dataFormat: 'layout',
    },
    reduceMax: { dim: 'axes', axis: 'axes', keepdims: 'keepDims', keepdim: 'keepDims' },
    reduceMean: { skipNaN: 'ignore', nodata: 'ignore', no_data_value: 'ignore' },
    argMax: { dim: 'axis', axes: 'axis', dtype: 'indexType', output: 'out' },
    findPeaks: { k: 'limit', treshold: 'threshold', widnow: 'window' },
    adaptiveMaxPool: { size: 'outputSize' },
    pad: { mode: 'border' },
  };
  for (const [operator, slips] of Object.entries(meanings)) {
    for (const [typed, meant] of Object.entries(slips)) {
      assert.throws(() => pp[operator](four, { [typed]: 1 }), {
        name: 'TypeError',
        message: `${operator}: unknown option '${typed}'; did you mean '${meant}'?`,
      });
    }
  }
});

test('an unknown option that none means lists them all', () => {
  for (const [operator, typed, listed] of [
    ['topK', 'threshold', /'k', 'axis', 'largest', 'resultType', 'ignore' or 'out'$/],
    ['topK', 'sorted', /'largest'/],
    ['softmax', 'skipNaN', /'temperature'/],
    ['softmax', 'max', /'axis'/],
    ['findPeaks', 'minDistance', /'window'/],
    ['pad', 'reflectType', /'padding', 'border', 'value' or 'out'$/],
    ['maxPool', 'paddingValue', /'footprint'/],
  ]) {
    const call = () => pp[operator](four, { [typed]: 1 });
    assert.throws(
      call,
      new RegExp(`TypeError: ${operator}: unknown option '${typed}'; it takes '`),
    );
    assert.throws(call, listed);
  }
});

const memory = new Float32Array(8);
const part = (from, to) => memory.subarray(from, to);

refuses('out must fit, and have memory of its own', [
  [() => pp.maxPool(four, { ...halve, out: new Float32Array(3) }), /RangeError: .*out.*\[2\]/],
  [() => pp.softmax(four, { out: { data: part(0, 4), shape: [2, 2] } }), /RangeError: .*\[4\]/],
  [() => pp.maxPool(four, { ...halve, out: new Int8Array(2) }), /TypeError: .*out.*float32/],
  [() => pp.maxPool(part(0, 4), { ...halve, out: part(3, 5) }), /RangeError: .*out overlaps/],
  [() => pp.softmax(part(0, 4), { out: part(1, 5) }), /RangeError: softmax: out overlaps/],
  [() => pp.envelope(four, { buckets: 2, out: part(0, 2) }), /TypeError: .*\{ min, max \}/],
  [
    () => pp.envelope(four, { buckets: 2, out: { min: part(0, 2), max: part(1, 3) } }),
    /RangeError: envelope: out\.max overlaps out\.min/,
  ],
  [
    () => pp.argMax(square, { axis: 0, indexType: 'uint8', out: new Int32Array(2) }),
    /TypeError: argMax: out .*'uint8', got 'int32'/,
  ],
  [() => pp.reduceMax(four, { out: part(0, 1) }), /TypeError: reduceMax: out needs axes/],
  [() => pp.findPeaks(four, { window: [3], out: {} }), /TypeError: .*unknown option 'out'/],
]);

test('a tensor that is gone, or foreign, is refused', async () => {
  const disposed = pp.alloc('float32', [4]);
  const view = disposed.data;
  disposed.dispose();
  const foreign = (await load()).alloc('float32', [4]);
  assert.throws(() => disposed.data, /TypeError: .*disposed/);
  assert.throws(() => pp.fill(disposed, { value: 1 }), /TypeError: fill: input is disposed/);
  assert.throws(() => pp.fill(view, { value: 1 }), /TypeError: fill: input .*disposed tensor/);
  assert.throws(
    () => pp.softmax(four, { out: foreign }),
    /TypeError: softmax: out .*another instance/,
  );
});

test('an array that is detached after its check is an error, not a wrong answer', () => {
  const data = new Float32Array(100);
  const mask = {
    shape: [100],
    get data() {
      structuredClone(data.buffer, { transfer: [data.buffer] });
      return new Uint8Array(100).fill(1);
    },
  };
  assert.throws(() => pp.reduceMax(data, { axes: 0, mask }), /TypeError: reduceMax: .*detached/);
  assert.equal(pp.reduceMax(four), 4);
});

test('a getter that disposes of an earlier argument is an error', () => {
  for (const form of [(x) => x, (x) => x.data, (x) => pp.view(x, { size: [4] })]) {
    for (const key of ['mask', 'out']) {
      const x = pp.alloc('float32', [4]);
      const late = {
        shape: key === 'mask' ? [4] : [],
        get data() {
          x.dispose();
          return key === 'mask' ? new Uint8Array(4) : new Float32Array(1);
        },
      };
      const call = () => pp.reduceMax(form(x), { axes: 0, [key]: late });
      assert.throws(call, /TypeError: reduceMax: input .*disposed/);
    }
  }
  const min = pp.alloc('float32', [1]);
  const out = {
    min,
    get max() {
      min.dispose();
      return new Float32Array(1);
    },
  };
  assert.throws(() => pp.envelope(four, { buckets: 1, out }), /TypeError: .*out\.min is disposed/);
});
