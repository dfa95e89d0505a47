// Every operator against the reference, through each way of passing memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { casesOf, OPERATORS, run, takesOut } from './support/cases.mjs';
import { assertMatches, dirty, mapTensors, toResident } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

const cases = OPERATORS.map((operator) => [
  ...casesOf(operator, { count: 15, elements: 12 }),
  ...casesOf(operator, { count: 25, elements: 600, seed: 2 }),
]);

onEveryVariant((pp) => {
  test('has these operators and no others', () => {
    assert.deepEqual(Object.keys(pp).sort(), [...OPERATORS, 'alloc', 'info', 'memory'].sort());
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
});
