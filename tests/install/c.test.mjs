// The C API, as programs outside the checkout use it.
import assert from 'node:assert/strict';
import { copyFile, readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import { buildPreset } from '../../scripts/toolchain/cmake.mjs';
import { emscripten } from '../../scripts/toolchain/emscripten.mjs';
import {
  assertExampleRuns,
  buildProject,
  compileWithPkgConfig,
  install,
  newFolder,
  publicNames,
} from './support.mjs';

const prefixes = { static: await install('native'), shared: await install('debug') };

async function copyOut(file) {
  const copy = join(await newFolder(), basename(file));
  await copyFile(join(root, file), copy);
  return copy;
}

for (const [kind, prefix] of Object.entries(prefixes)) {
  test(`a C compiler and pkg-config give the ${kind} library`, async () => {
    const program = await compileWithPkgConfig(prefix, await copyOut('examples/c/main.c'));
    await assertExampleRuns(program);
    const needed = await capture('readelf', ['--dynamic', program]);
    assert.equal(needed.includes('libpoolpack.so'), kind === 'shared');
  });

  test(`find_package gives a C project the ${kind} library`, async () => {
    const folder = await buildProject('tests/install/c', { CMAKE_PREFIX_PATH: prefix });
    await assertExampleRuns(join(folder, 'example'));
  });
}

test('a wholly static C program', async () => {
  const program = await compileWithPkgConfig(prefixes.static, 'examples/c/main.c', '-static');
  await assertExampleRuns(program);
  const env = { POOLPACK_BACKEND: 'abacus' };
  await assert.rejects(capture(program, [], { env }), /POOLPACK_BACKEND: .*"abacus"/);
});

test("a tensor has the layout of DLPack's", async () => {
  const program = await compileWithPkgConfig(
    prefixes.static,
    'tests/install/c/dlpack.c',
    '-std=c11',
  );
  assert.equal(await capture(program, []), '-2\n');
});

test("a user's own Emscripten program", async () => {
  const library = join(await buildPreset('wasm-simd', { targets: ['poolpack'] }), 'libpoolpack.a');
  const { folder, env } = await emscripten();
  const script = join(await newFolder(), 'main.js');
  const flags = ['-Isrc/include', '-sSTACK_SIZE=256KB', '-Wno-version-check'];
  await capture(join(folder, 'emcc'), ['examples/c/main.c', library, ...flags, '-o', script], {
    env,
  });
  await assertExampleRuns(process.execPath, [script]);
});

test('the tests in C call every function of the header', async () => {
  const folder = join(root, 'tests', 'c');
  const files = (await readdir(folder)).filter((name) => name.endsWith('.c'));
  const texts = await Promise.all(files.map((name) => readFile(join(folder, name), 'utf8')));
  const called = new Set(texts.join('').match(/\bpoolpack_\w+(?=\()/g));
  const declared = publicNames.filter((name) => name.startsWith('poolpack_'));
  assert.deepEqual([...called].sort(), declared);
});
