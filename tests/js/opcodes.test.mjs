// One instruction that an engine lacks, even if it never runs, makes it reject the whole module.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { capture } from '../../scripts/lib/programs.mjs';
import { emscripten } from '../../scripts/toolchain/emscripten.mjs';

const { folder, binaryen = join(folder, '..') } = await emscripten();

/** The features that docs/loading.md asks of every engine. */
const BASELINE = ['sign-ext', 'nontrapping-float-to-int', 'bulk-memory', 'mutable-globals'];

/** Has Binaryen validate every instruction of a module against a set of features. */
function validate(target, ...features) {
  const flags = [...BASELINE, ...features].map((feature) => `--enable-${feature}`);
  const module = `dist/wasm/${target}.wasm`;
  return capture(join(binaryen, 'bin', 'wasm-opt'), [module, '--mvp-features', ...flags]);
}

test('the scalar module has no SIMD instruction', async () => {
  await validate('scalar');
  await assert.rejects(validate('simd'), /SIMD/);
});

test('the SIMD module has no relaxed instruction, and the relaxed one has', async () => {
  const relaxedIn = async (target) => {
    const text = await capture(join(binaryen, 'bin', 'wasm-dis'), [`dist/wasm/${target}.wasm`]);
    return [...new Set(text.match(/\(\w+\.(relaxed_|laneselect|dot_i8)\w*/g))];
  };
  await validate('simd', 'simd');
  assert.deepEqual(await relaxedIn('simd'), []);
  assert.notDeepEqual(await relaxedIn('relaxed-simd'), []);
});
