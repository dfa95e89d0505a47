// poolpack/reduce and poolpack/pool. package.test.mjs lists their operators.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { describe, test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS, run } from './support/cases.mjs';

const whole = await load();
const sizeOf = (entry) => statSync(new URL(import.meta.resolve(`${entry}/wasm/simd.wasm`))).size;

for (const [entry, absent] of [
  ['poolpack/reduce', 'maxPool'],
  ['poolpack/pool', 'argMax'],
]) {
  const api = await import(entry);
  describe(entry, () => {
    for (const target of ['scalar', 'auto']) {
      test(`gives the whole package's results on the target '${target}'`, async () => {
        const pp = await api.load({ target });
        const operators = OPERATORS.filter((operator) => Object.keys(pp).includes(operator));
        assert.notEqual(operators.length, 0);
        for (const one of operators.flatMap((name) =>
          casesOf(name, { count: 20, elements: 500 }),
        )) {
          assert.deepEqual(run(pp, one), run(whole, one), one.label);
        }
      });
    }

    test('has a smaller module', () => assert.ok(sizeOf(entry) < 0.85 * sizeOf('poolpack')));

    test('says where to find threads and the other operators', async () => {
      await assert.rejects(api.load({ threads: 2 }), /TypeError: load: threads .*'poolpack'/);
      const pp = await api.load();
      assert.throws(() => pp[absent](Int8Array.of(1)), /TypeError: .* left out .*'poolpack'/);
      assert.throws(() => pp.prepare(absent, Int8Array.of(1)), /left out/);
    });
  });
}
