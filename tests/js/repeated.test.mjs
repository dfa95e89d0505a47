// An instance keeps the plans of recent calls. No call may get the plan of another.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS, run } from './support/cases.mjs';
import { createRandom } from './support/random.mjs';
import { assertMatches } from './support/tensors.mjs';

const pp = await load();

test('calls that take turns, with other elements in between, equal the reference', () => {
  const { pick } = createRandom(5);
  for (const operator of OPERATORS) {
    // More than are kept, and so small that many differ in just one thing.
    const cases = casesOf(operator, { count: 24, elements: 6, seed: 21 });
    for (let turn = 0; turn < 100; turn++) {
      const one = pick(cases);
      const { input, options, label } = one;
      if (input.data) pp[operator]({ ...input, data: input.data.toReversed() }, options);
      assertMatches(run(pp, one), one.want, label);
    }
  }
});

test('calls that differ only in where a tensor lies, in its strides or in a sign', () => {
  const [a, b] = [1, 2].map((value) => pp.fill(pp.alloc('float32', [2]), { value }));
  const square = pp.alloc('float32', [4]);
  square.data.set([1, 2, 3, 4]);
  const copy = (x, options) => [...pp.pad(x, { padding: [0], ...options }).data];
  for (let round = 0; round < 2; round++) {
    assert.deepEqual([a, b].map((x) => copy(x)).flat(), [1, 1, 2, 2]);
    const steps = [2, 3].map((step) => copy({ data: square.data, shape: [2], strides: [step] }));
    assert.deepEqual(steps.flat(), [1, 3, 1, 4]);
    assert.deepEqual(
      [0, -0].map((value) => copy(a, { padding: [[1, 0]], value })[0]),
      [0, -0],
    );
  }
});
