// A package with only some operators and types. It has one module, to keep the build short.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from 'poolpack';

import { root } from '../../../scripts/lib/paths.mjs';
import { capture } from '../../../scripts/lib/programs.mjs';
import { casesOf, OPERATORS, run } from '../support/cases.mjs';
import { emptyProject } from '../support/project.mjs';

const CHOSEN = OPERATORS.filter((operator) => operator !== 'argMin');
// No operator works in these, so each must find all the kernels that it borrows.
const TYPES = ['bfloat16', 'int8'];

const folder = await emptyProject();
const build = (...flags) =>
  capture(process.execPath, [
    ...['scripts/build.mjs', '--entry', 'poolpack', '--target', 'simd', '--out', folder],
    ...flags,
  ]);

test('a misspelt choice is refused', async () => {
  await assert.rejects(build('--types', 'int8', '--operators', 'maxPol'), /no operator 'maxPol'/);
  await assert.rejects(build('--types', 'int7'), /no element type 'int7'/);
  await assert.rejects(build('--operator', 'maxPool'), /no option --operator/);
  await assert.rejects(build('--types'), /--types needs a value/);
});

test('a subset is smaller, computes as the whole does, and says what it lacks', async () => {
  await build('--operators', CHOSEN.join(), '--types', ...TYPES);
  const sizeIn = (dist) => statSync(join(dist, 'wasm/simd.wasm')).size;
  assert.ok(sizeIn(folder) < sizeIn(join(root, 'dist')) * 0.8);

  const subset = createRequire(import.meta.url)(join(folder, 'node.cjs'));
  const [pp, whole] = [await subset.load({ target: 'simd', threads: 2 }), await load()];
  for (const operator of CHOSEN) {
    let built = 0;
    for (const one of casesOf(operator, { count: 200, elements: 300 })) {
      const { dtype } = one.input.values ?? one.input;
      if (TYPES.includes(dtype)) {
        assert.deepEqual(run(pp, one), run(whole, one), one.label);
        built++;
      } else {
        assert.throws(() => run(pp, one), new RegExp(`TypeError: .*${dtype}, which was left out`));
      }
    }
    assert.ok(built > 0, operator);
  }
  assert.throws(
    () => pp.reduceMean(Float32Array.of(1)),
    /TypeError: .*float32, which was left out/,
  );
  assert.throws(() => pp.argMin(Int8Array.of(1)), /TypeError: argMin was left out/);
});
