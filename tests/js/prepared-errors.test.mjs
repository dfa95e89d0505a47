// What a prepared call refuses, and that it leaves nothing behind: no garbage, and no memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import { load } from 'poolpack';

const pp = await load();
const halve = { window: [2], strides: 2 };
/** Arrays that are copied whole, and those that are staged. */
const LENGTHS = [4, 100_000];

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

test('prepare refuses what a call would, and what it cannot plan', () => {
  const x = new Float32Array(4);
  for (const [call, pattern] of [
    [() => pp.prepare(pp.maxPool, x, halve), /TypeError: prepare: name .*'maxPool'.*a function/],
    [() => pp.prepare('maxpool', x, halve), /RangeError: prepare: name .*'maxPool'.*got 'maxpool'/],
    [() => pp.prepare('alloc', x), /RangeError: prepare: name/],
    [() => pp.prepare('constructor', x), /RangeError: prepare: name/],
    [() => pp.prepare('findPeaks', x, { window: [3] }), /RangeError: prepare: findPeaks .*data/],
    [() => pp.prepare('topP', x, { p: 1 }), /RangeError: prepare: topP .*data/],
    [() => pp.prepare('maxPool', x, { window: [2] }), /TypeError: maxPool: .*strides/],
    [() => pp.prepare('maxPool', x, { ...halve, out: x.slice(1) }), /RangeError: maxPool: .*out/],
    [() => pp.prepare('maxPool', x, { ...halve, out: x.subarray(2) }), /RangeError: .*overlaps/],
    [() => pp.prepare('argMax', new Float32Array(0)), /RangeError: argMax: /],
  ]) {
    assert.throws(call, pattern, String(call));
  }
});

test('prepare writes nothing', () => {
  const [x, out] = [new Float32Array(4), Float32Array.of(7, 7)];
  pp.prepare('fill', x, { value: 1 });
  pp.prepare('maxPool', x, { ...halve, out });
  assert.deepEqual([...x, ...out], [0, 0, 0, 0, 7, 7]);
});

test('a run takes only an array of the same class and length, apart from out', () => {
  for (const length of LENGTHS) {
    for (const input of [new Uint8Array(length), pp.alloc('uint8', [length])]) {
      const memory = new Uint8Array(2 * length).fill(5);
      const run = pp.prepare('maxPool', input, { ...halve, out: memory.subarray(0, length / 2) });
      const [gone, resident] = [new Uint8Array(length), pp.alloc('uint8', [length])];
      const view = resident.data;
      detach(gone);
      resident.dispose();
      for (const [data, pattern] of [
        [new Int8Array(length), /TypeError: maxPool: input .*Uint8Array.*got an Int8Array/],
        [new Uint8ClampedArray(length), /TypeError: .*got a Uint8ClampedArray/],
        [{ data: new Uint8Array(length) }, /TypeError: .*got \{ data \}/],
        [null, /TypeError: .*got null/],
        [new Uint8Array(3), new RegExp(`RangeError: maxPool: input .* ${length} .*got 3`)],
        [gone, /TypeError: maxPool: input .*detached/],
        [view, /TypeError: maxPool: input .*disposed/],
        [memory.subarray(1, length + 1), /RangeError: maxPool: out overlaps/],
      ]) {
        assert.throws(() => run(data), pattern);
      }
      assert.equal(run(Buffer.alloc(length, 9))[0], 9);
      assert.equal(run(memory.subarray(length))[0], 5);
    }
  }
});

test('a run refuses a tensor that is disposed, detached or resized', () => {
  for (const length of LENGTHS) {
    const resizable = () =>
      new Int32Array(new ArrayBuffer(4 * length, { maxByteLength: 8 * length }));
    const resident = () => pp.alloc('int32', [length]);
    for (const [make, form, spoil, cause] of [
      [resident, (x) => x, (x) => x.dispose(), 'disposed'],
      [resident, (x) => x.data, (x) => x.dispose(), 'disposed'],
      [resident, (x) => pp.view(x), (x) => x.dispose(), 'disposed'],
      [() => new Int32Array(length), (x) => x, detach, 'detached'],
      [resizable, (x) => x, (x) => x.buffer.resize(4), 'resized'],
      [resizable, (x) => x, (x) => x.buffer.resize(8 * length), 'resized'],
    ]) {
      for (const key of ['input', 'mask', 'out']) {
        const victim = make();
        const given = { input: new Int32Array(length), [key]: form(victim) };
        const run =
          key === 'out'
            ? pp.prepare('pad', given.input, { padding: [0], out: given.out })
            : pp.prepare('reduceMax', given.input, { axes: 0, mask: given.mask });
        run();
        spoil(victim);
        // Another tensor may take the place of one that was disposed.
        const heir = resident();
        assert.throws(run, new RegExp(`TypeError: \\w+: ${key} .*${cause}`));
        if (key === 'input') run(new Int32Array(length));
        heir.dispose();
        run.dispose();
      }
    }
  }
});

test('a run refuses a plain array that has another length', () => {
  const list = [1, 2];
  const run = pp.prepare('reduceMax', list);
  list.pop();
  assert.throws(run, /TypeError: reduceMax: input was resized/);
});

test('a disposed call refuses to run, and may be disposed again', () => {
  const run = pp.prepare('reduceMax', new Float32Array(4));
  run[Symbol.dispose ?? Symbol.for('Symbol.dispose')]();
  run.dispose();
  assert.throws(run, /TypeError: reduceMax: .*disposed/);
});

/** Where the next large block would lie. */
function frontier(instance) {
  const probe = instance.alloc('uint8', [4 << 20]);
  const { byteOffset } = probe.data;
  probe.dispose();
  return byteOffset;
}

test('all memory comes back, from calls that are disposed and from those that failed', async () => {
  const own = await load();
  const image = own.alloc('float32', [300, 300]);
  const before = frontier(own);
  for (let round = 0; round < 20; round++) {
    const runs = [
      own.prepare('maxPool', image, { window: [9, 9], padding: 'same', footprint: 'ellipse' }),
      own.prepare('envelope', new Int16Array(999), { edges: [0, 5, 999], statistics: ['rms'] }),
      own.prepare('fill', new Uint8Array(1 << 20), { value: 1 }),
    ];
    assert.throws(
      () =>
        own.prepare('topK', new Float32Array(9), {
          k: 10,
          out: { values: image, indices: Int32Array.of(0) },
        }),
      RangeError,
    );
    assert.equal(own.memory().tensors, 1);
    for (const run of runs) run();
    for (const run of runs) run.dispose();
  }
  assert.equal(frontier(own), before);
});

test('room for calls is still kept beside many plans', async () => {
  const own = await load();
  const view = () => own.alloc('uint8', [1]).data;
  view();
  for (let i = 0; i < 160; i++) own.prepare('reduceMax', new Uint8Array(256 << 10));
  const last = view();
  own.maxPool(
    { data: new Float32Array(1 << 20), shape: [1024, 1024] },
    { window: [301, 301], strides: 1 },
  );
  assert.equal(last.length, 1);
});

test('a large plain array has no copy in the memory', async () => {
  const own = await load();
  own.prepare('maxPool', new Uint8Array(64 << 20), halve)();
  assert.ok(own.memory().bytes < 16 << 20);
});

test('a plan outlives calls that were cut short', () => {
  const data = Float32Array.from({ length: 100_000 }, (_, i) => Math.sin(i));
  const run = pp.prepare('maxPool', data, { window: [99], padding: 'same' });
  const want = structuredClone(run());
  for (let round = 0; round < 10; round++) {
    const endless = () => runInNewContext('for (;;) run();', { run }, { timeout: 2 });
    assert.throws(endless, { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
    pp.topK(data, { k: 3000 });
    assert.deepEqual(run(), want);
  }
});

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Where objects are made. The other spaces count whole free blocks, and so jump by kilobytes. */
const youngBytes = () =>
  getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;

/** The fewest bytes that a call adds to the heap. Compiling adds some now and then. */
function garbageOf(call, count) {
  let fewest = Infinity;
  for (let trial = 0; trial < 20 && fewest >= 4; trial++) {
    collect();
    const before = youngBytes();
    for (let i = 0; i < count; i++) call(i);
    const added = youngBytes() - before;
    if (added >= 0) fewest = Math.min(fewest, added / count);
  }
  return fewest;
}

test('a run leaves no garbage', () => {
  const blocks = (length) => [0, 1].map(() => new Float32Array(length).fill(0.3));
  const [small, large] = [blocks(128), blocks(1 << 17)];
  const image = (data) => ({ data, shape: [data.length / 64, 64] });
  const resident = pp.alloc('float32', [128]);
  const meter = { buckets: 1, statistics: ['rms'] };
  const blur = { window: [3, 3], padding: 'same' };
  assert.ok(garbageOf(() => pp.envelope(small[0], meter), 200) > 100);

  for (const [name, input, options, arrays] of [
    ['envelope', small[0], meter, small],
    ['envelope', resident, meter, [resident.data, small[0]]],
    ['argMax', small[0], {}, small],
    ['reduceMax', small[0], { axes: 0, mask: new Uint8Array(128) }, small],
    ['fill', small[0], { value: 0.3 }, small],
    ['averagePool', image(small[0]), blur, small],
    ['averagePool', image(large[0]), blur, large],
    ['maxPool', pp.view(image(large[0]), { size: [900, 9] }), blur, large],
  ]) {
    const run = pp.prepare(name, input, options);
    const bytes = garbageOf((i) => run(arrays[i % 3]), 900);
    assert.ok(bytes < 4, `${name}: ${bytes} bytes a run`);
  }
});
