import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import { load } from 'poolpack';
import * as inline from 'poolpack/inline';

import { root } from '../../scripts/lib/paths.mjs';
import { runNode } from './support/project.mjs';
import { toResident } from './support/tensors.mjs';
import { asView, gathered, VIEWS } from './support/views.mjs';
import { eventually, LARGE_CALLS, spyOnWorkers } from './support/workers.mjs';

const alone = await load();
const [, mask, dilation] = LARGE_CALLS[0];
const dilated = alone.maxPool(mask, dilation);
const dilate = (pp, input = mask) => pp.maxPool(input, dilation);
const moduleBytes = readFileSync(new URL(import.meta.resolve('poolpack/wasm/simd.wasm')));

async function threaded(t, threads = 2, options = {}) {
  const pp = await load({ threads, ...options });
  t.after(() => pp.dispose());
  return pp;
}

describe('loading', () => {
  test('one thread starts no worker, and has plain memory', async (t) => {
    const { running } = spyOnWorkers(t);
    for (const pp of [await load(), await load({ threads: 1 })]) {
      assert.deepEqual([pp.threads, running.size], [1, 0]);
      assert.ok(pp.alloc('uint8', [1]).data.buffer instanceof ArrayBuffer);
      pp.dispose();
    }
  });

  test("'auto' suits the machine", async (t) => {
    const { threads } = await threaded(t, 'AUTO');
    assert.ok(threads >= Math.min(availableParallelism(), 2) && threads <= availableParallelism());
  });

  test('every target, poolpack/inline and modules that are given have threads', async (t) => {
    const workers = spyOnWorkers(t);
    for (const pp of [
      await load({ threads: 2, target: 'scalar' }),
      await load({ threads: 2, wasm: moduleBytes }),
      await load({ threads: 2, wasm: new Response(moduleBytes) }),
      await inline.load({ threads: 2 }),
    ]) {
      assert.equal(pp.threads, 2);
      assert.deepEqual(workers.shared(dilate.bind(null, pp)), dilated);
      pp.dispose();
    }
  });

  test('bad counts are refused', async () => {
    for (const threads of [0, -1, 1.5, NaN, 257, 'all']) {
      await assert.rejects(load({ threads }), /RangeError: load: threads must be 'auto' or/);
    }
    await assert.rejects(load({ threads: true }), /TypeError: load: threads/);
  });

  test('a module that is cut short is refused', async () => {
    const wasm = moduleBytes.subarray(0, 999);
    await assert.rejects(load({ threads: 2, wasm }), /no module works here.*cut short/);
  });

  async function assertNoThreads(cause, options = () => ({})) {
    await assert.rejects(load({ threads: 3, ...options() }), cause);
    const pp = await load({ threads: 'auto', ...options() });
    assert.equal(pp.threads, 1);
    assert.ok(pp.alloc('uint8', [1]).data.buffer instanceof ArrayBuffer);
    assert.deepEqual(dilate(pp), dilated);
  }

  test('a compiled module has one thread', async () => {
    const wasm = new WebAssembly.Module(moduleBytes);
    await assertNoThreads(/cannot have 3 threads: .*not a WebAssembly.Module/, () => ({ wasm }));
  });

  test('a worker that cannot start gives the cause, and leaves none behind', async (t) => {
    const { running } = spyOnWorkers(t, { before: 'throw new Error("no room")' });
    // Else a busy machine could make `load` stop waiting.
    const alive = setInterval(() => {}, 1000);
    t.after(() => clearInterval(alive));
    t.mock.timers.enable({ apis: ['setTimeout'] });
    await assertNoThreads(/a worker cannot start: no room/, () => ({
      wasm: new Response(moduleBytes),
    }));
    t.mock.timers.reset();
    await eventually(() => running.size === 0);
  });
});

describe('every operator is shared, with the same bits', () => {
  for (const threads of [2, 5]) {
    test(`on ${threads} threads`, async (t) => {
      const workers = spyOnWorkers(t);
      const pp = await threaded(t, threads);
      for (const [operator, plain, options] of LARGE_CALLS) {
        const resident = toResident(pp, plain);
        const expected = alone[operator](plain, options);
        await t.test(operator, () => {
          for (const input of [plain, resident]) {
            assert.deepEqual(
              workers.shared(() => pp[operator](input, options)),
              expected,
            );
          }
        });
        resident.dispose();
      }
    });
  }

  test('maxUnpool and fill', async (t) => {
    const workers = spyOnWorkers(t);
    const pp = await threaded(t);
    const pool = { window: [2, 2], strides: 2, layout: 'nchw' };
    const pooled = alone.argMaxPool({ ...mask, shape: [22, 601, 94] }, pool);
    const unpool = (on) => on.maxUnpool(pooled, { ...pool, outputSize: [601, 94] });
    assert.deepEqual(workers.shared(unpool.bind(null, pp)), unpool(alone));

    const box = { value: 7, start: [1, 2], size: [1200, 1000] };
    const fill = (on) => on.fill(structuredClone(mask), box);
    assert.deepEqual(workers.shared(fill.bind(null, pp)), fill(alone));
  });

  test('from a view into a view, whose gaps stay as they are', async (t) => {
    const workers = spyOnWorkers(t);
    const pp = await threaded(t, 3);
    for (const how of VIEWS.slice(0, 3)) {
      const [input, out] = [asView(mask, how), asView(mask, how)];
      workers.shared(() => pp.maxPool(input, { ...dilation, out }));
      assert.deepEqual(gathered(out), dilated, how.name);
    }
  });

  test('through a prepared call, also once the workers are gone', async (t) => {
    const workers = spyOnWorkers(t);
    const pp = await threaded(t);
    const runs = [mask, toResident(pp, mask)].map((x) => pp.prepare('maxPool', x, dilation));
    for (const run of runs) assert.deepEqual(workers.shared(run).data, dilated.data);
    pp.dispose();
    for (const run of runs) {
      run().data.fill(0);
      assert.deepEqual(run().data, dilated.data);
    }
  });
});

test('growth empties no view, and workers reach the new memory', async (t) => {
  const workers = spyOnWorkers(t);
  const pp = await threaded(t);
  const first = toResident(pp, mask);
  const { data } = first;
  pp.alloc('uint8', [100 << 20]);
  const last = toResident(pp, mask);
  assert.equal(data.length, mask.data.length);
  assert.deepEqual(workers.shared(dilate.bind(null, pp, last)), dilated);
  const early = { ...mask, data };
  assert.deepEqual(dilate(pp, early), dilated);
  assert.throws(() => pp.maxPool(first, { ...dilation, out: early }), /overlaps/);
  const alias = { ...mask, data: structuredClone(data) };
  assert.throws(() => pp.maxPool(first, { ...dilation, out: alias }), /overlaps/);
  first.dispose();
  assert.throws(() => dilate(pp, early), /disposed/);
});

describe('a worker that', () => {
  const HELD = 'Atomics.wait(flags, 0, 0)';
  const release = ({ flags }) => (Atomics.store(flags, 0, 1), Atomics.notify(flags, 0));

  test('is slow to start holds up nothing, and joins in later', async (t) => {
    const workers = spyOnWorkers(t, { before: HELD });
    const pp = await threaded(t);
    assert.deepEqual([dilate(pp), pp.threads, workers.tasks()], [dilated, 2, 0]);
    release(workers);
    assert.deepEqual(workers.shared(dilate.bind(null, pp)), dilated);
  });

  test('does not wake holds up nothing', async (t) => {
    const workers = spyOnWorkers(t, {
      before: `const { wait } = Atomics; Atomics.wait = (...all) => (wait(flags, 0, 0), wait(...all))`,
    });
    const pp = await threaded(t);
    await setTimeout(100);
    for (let round = 0; round < 5; round++) assert.deepEqual(dilate(pp), dilated);
    release(workers);
    assert.deepEqual(workers.shared(dilate.bind(null, pp)), dilated);
  });

  test('is idle sleeps', async (t) => {
    const { flags } = spyOnWorkers(t, {
      before: `const { wait } = Atomics;
        Atomics.wait = (...all) => (flags[0]++, flags[1] = 1, wait(...all), flags[1] = 0)`,
    });
    dilate(await threaded(t));
    await eventually(() => Atomics.load(flags, 1) === 1);
    await setTimeout(100);
    await eventually(() => Atomics.load(flags, 1) === 1);
    const sleeps = flags[0];
    await setTimeout(200);
    assert.deepEqual([flags[0], flags[1]], [sleeps, 1]);
  });

  test('fails in a task fails that call alone', async (t) => {
    const workers = spyOnWorkers(t, { inTask: 'if (!flags[0]) throw new Error("bad luck")' });
    const pp = await threaded(t, 3);
    const resident = toResident(pp, mask);
    for (const input of [mask, resident]) {
      assert.throws(() => workers.shared(() => dilate(pp, input)), /a worker failed: .*bad luck/);
    }
    release(workers);
    assert.deepEqual(workers.shared(dilate.bind(null, pp)), dilated);
    assert.deepEqual([pp.threads, pp.memory().tensors], [3, 1]);
  });

  test('dies in a task fails the call, and leaves one thread', async (t) => {
    const workers = spyOnWorkers(t, { inTask: 'process.exit()' });
    const pp = await threaded(t);
    // A clock that runs a hundred times as fast, once the worker is dead.
    const now = performance.now.bind(performance);
    let skipped = 0;
    t.mock.method(performance, 'now', () => now() + (workers.tasks() > 0 ? (skipped += 100) : 0));
    t.mock.method(Atomics, 'wait', () => 'timed-out');
    assert.throws(() => workers.shared(() => dilate(pp)), /a worker was lost/);
    assert.deepEqual([pp.threads, dilate(pp)], [1, dilated]);
  });
});

describe('when the caller is unwound', () => {
  test('by an error, no worker still writes', async (t) => {
    const workers = spyOnWorkers(t, { inTask: 'sleep(50)' });
    const pp = await threaded(t);
    const out = pp.alloc('uint8', mask.shape);
    const input = toResident(pp, mask);
    const { add } = Atomics;
    // The caller fails as it takes a further range, while a worker is about to write.
    const tickets = t.mock.method(Atomics, 'add', (words, index, value) => {
      if (words.buffer.byteLength < 1 << 20) return add(words, index, value);
      while (workers.tasks() === 0);
      throw new Error('interrupted');
    });
    assert.throws(() => pp.maxPool(input, { ...dilation, out }), /interrupted/);
    tickets.mock.restore();
    out.data.fill(0);
    await setTimeout(200);
    assert.ok(out.data.every((x) => x === 0));
    assert.deepEqual(dilate(pp), dilated);
  });

  test('by a timeout, the next call finds all in order', async (t) => {
    const pp = await threaded(t, 3);
    for (const input of [mask, toResident(pp, mask)]) {
      for (let round = 0; round < 30; round++) {
        const call = () => dilate(pp, input);
        assert.throws(() => runInNewContext('for (;;) call();', { call }, { timeout: 3 }));
        assert.deepEqual(call(), dilated);
      }
    }
    assert.deepEqual([pp.threads, pp.memory().tensors], [3, 1]);
  });

  test('by a stack overflow, at any depth', async (t) => {
    const pp = await threaded(t);
    function descend() {
      try {
        return descend();
      } catch (error) {
        assert.ok(error instanceof RangeError);
        return dilate(pp);
      }
    }
    for (let round = 0; round < 3; round++) assert.deepEqual(descend(), dilated);
    assert.equal(pp.threads, 2);
  });
});

describe('no worker is left', () => {
  test('by dispose, after which calls use one thread', async (t) => {
    const { running } = spyOnWorkers(t);
    const pp = await load({ threads: 3 });
    const resident = toResident(pp, mask);
    assert.equal(running.size, 2);
    pp.dispose();
    pp[Symbol.dispose]();
    assert.deepEqual([pp.threads, dilate(pp, resident)], [1, dilated]);
    await eventually(() => running.size === 0);
  });

  test('by an instance that is dropped, but only once all of it is', async (t) => {
    setFlagsFromString('--expose-gc');
    const gc = runInNewContext('gc');
    const workers = spyOnWorkers(t);
    const kept = await load({ threads: 2 }).then(({ maxPool }) => ({ maxPool }));
    for (let round = 0; round < 3; round++) await setTimeout(10).then(() => gc());
    assert.deepEqual(
      workers.shared(() => dilate(kept)),
      dilated,
    );
    delete kept.maxPool;
    await eventually(() => (gc(), workers.running.size === 0));
  });

  test('to keep Node alive', async () => {
    const script = `import { load } from 'poolpack';
      globalThis.pp = await load({ threads: 3 });
      console.log(pp.threads);`;
    assert.equal(await runNode(root, '--input-type=module', '--eval', script), 3);
  });
});
