// 100,000 mixed calls on an instance with threads, each checked against one without.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS, run } from './support/cases.mjs';
import { createRandom } from './support/random.mjs';
import { toResident } from './support/tensors.mjs';
import { LARGE_CALLS, spyOnWorkers } from './support/workers.mjs';

const CALLS = 100_000;

test(`${CALLS} calls, with errors and growth among them, give no wrong bit`, async (t) => {
  // One task in 50 fails.
  const workers = spyOnWorkers(t, { inTask: 'if (++flags[0] % 50 === 0) throw new Error("oops")' });
  const [pp, alone] = [await load({ threads: 3 }), await load()];
  t.after(() => pp.dispose());
  const random = createRandom(100);

  const small = OPERATORS.flatMap((operator) => casesOf(operator, { count: 12, elements: 200 }));
  const large = LARGE_CALLS.map(([operator, input, options]) => ({ operator, input, options }));
  const expected = new Map([...small, ...large].map((one) => [one, run(alone, one)]));
  const ballast = [];
  const sizes = new Set();
  let failures = 0;

  function check(one, compute) {
    let result;
    try {
      result = compute();
    } catch (error) {
      assert.match(error.message, /a worker failed: .*oops/);
      failures++;
      return;
    }
    assert.deepEqual(result, expected.get(one), one.label ?? one.operator);
  }

  function onResident(one) {
    const input = toResident(pp, one.input);
    check(one, () => run(pp, { ...one, input }));
    input.dispose();
  }

  function withBadIndex() {
    const values = { data: new Uint8Array(8 << 16), shape: [8, 256, 256] };
    const indices = { data: new Int32Array(8 << 16), shape: values.shape };
    indices.data[random.int(0, indices.data.length - 1)] = 1 << 20;
    const options = { outputSize: [512, 512], layout: 'nchw' };
    assert.throws(() => pp.maxUnpool({ values, indices }, options), /RangeError: maxUnpool|oops/);
  }

  for (let call = 0; call < CALLS; call++) {
    const draw = random.unit();
    const one = random.pick(draw < 0.02 ? large : small);
    if (draw < 0.01) onResident(one);
    else if (draw > 0.9995) withBadIndex();
    else if (draw > 0.97) assert.throws(() => pp.argMax(one.input, { axis: 9 }), /argMax/);
    else check(one, () => run(pp, one));

    if (call % 2000 === 0) ballast.push(pp.alloc('uint8', [random.int(1, 6) << 20]));
    if (call % 7000 === 0) ballast.splice(random.int(0, ballast.length - 1), 1)[0].dispose();
    if (call % 1000 === 0) sizes.add(pp.memory().bytes);
  }

  t.diagnostic(`${workers.tasks()} tasks on workers, ${failures} failed calls`);
  assert.ok(workers.tasks() > 100 && failures > 0 && sizes.size > 10);
  assert.deepEqual([pp.threads, pp.memory().tensors], [3, ballast.length]);
});
