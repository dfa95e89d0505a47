// Every operator against the reference, through each way of passing memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ARRAYS } from './conformance/compare.mjs';
import { casesOf, OPERATORS, run, takesOut } from './support/cases.mjs';
import { assertMatches, dirty, mapTensors, tensor, toResident } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

const cases = OPERATORS.map((operator) => [
  ...casesOf(operator, { count: 15, elements: 12 }),
  ...casesOf(operator, { count: 25, elements: 600, seed: 2 }),
]);

onEveryVariant((pp) => {
  test('has these operators and no others', () => {
    assert.deepEqual(
      Object.keys(pp).sort(),
      [...OPERATORS, 'alloc', 'dispose', 'info', 'memory', 'prepare', 'threads', 'view'].sort(),
    );
  });

  OPERATORS.forEach((operator, i) => {
    test(`${operator} on plain arrays, which it leaves unchanged`, () => {
      for (const one of cases[i]) {
        const before = structuredClone([one.input, one.options]);
        assertMatches(run(pp, one), one.want, one.label);
        assert.deepEqual([one.input, one.options], before, one.label);
      }
    });

    test(`${operator} on resident tensors`, () => {
      for (const { input, options, want, label } of cases[i]) {
        const resident = mapTensors(input, (x) => toResident(pp, x));
        assertMatches(pp[operator](resident, options), want, label);
        mapTensors(resident, (x) => x.dispose());
      }
    });

    if (!cases[i].some(takesOut)) return;
    test(`${operator} overwrites and returns out`, () => {
      for (const { input, options, want, label } of cases[i].filter(takesOut)) {
        const plain = mapTensors(want, dirty);
        const resident = mapTensors(plain, (x) => toResident(pp, x));
        for (const out of [plain, resident]) {
          assert.equal(pp[operator](input, { ...options, out }), out, label);
          assertMatches(out, want, label);
        }
        mapTensors(resident, (x) => x.dispose());
      }
    });
  });

  test('arrays just small enough to be copied whole, and just too large, keep their ends', () => {
    for (const dtype of ['float32', 'float16', 'uint8', 'int8']) {
      const largest = 32768 / ARRAYS[dtype].BYTES_PER_ELEMENT;
      for (const length of [largest + 1, largest, largest - 1, 1]) {
        for (const at of [0, length - 1]) {
          const [peak, label] = [(length + at) % 100, `${dtype}, at ${at} of ${length}`];
          const x = tensor(dtype, [length], Array(length).fill(0).with(at, peak));
          assert.equal(pp.reduceMax(x), peak, label);
          assert.deepEqual(pp.pad(x, { padding: [0] }), x, label);
          assert.deepEqual(pp.pad(x, { padding: [0], out: dirty(x) }), x, label);
        }
      }
    }
  });
});
