// Programs built against an installed copy.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import {
  assertExampleRuns,
  assertExportsOnlyTheApi,
  assertThreadsRun,
  buildProject,
  compileWithPkgConfig,
  install,
  newFolder,
} from './support.mjs';

const prefixes = { static: await install('native'), shared: await install('debug') };

for (const [kind, prefix] of Object.entries(prefixes)) {
  for (const compiler of ['g++', 'clang++-22']) {
    test(`find_package gives ${compiler} the ${kind} library`, async () => {
      const variables = { CMAKE_PREFIX_PATH: prefix, CMAKE_CXX_COMPILER: compiler };
      await assertExampleRuns(join(await buildProject('examples/native', variables), 'example'));
    });
  }

  test(`pkg-config gives the ${kind} library, and POOLPACK_BACKEND picks a backend`, async () => {
    const program = await compileWithPkgConfig(prefix, 'examples/native/main.cpp');
    await assertExampleRuns(program);
    const runWith = (name) => capture(program, [], { env: { POOLPACK_BACKEND: name } });
    assert.match(await runWith('scalar'), /rmax: 9, by \S*scalar/);
    await assert.rejects(runWith('abacus'), /abacus/);
  });
}

/** Links a program with the static library, and lists the objects that the linker took from it. */
async function linkWithMap(source) {
  const map = join(await newFolder(), 'program.map');
  const program = await compileWithPkgConfig(prefixes.static, source, `-Wl,-Map=${map}`);
  const objects = (await readFile(map, 'utf8')).match(/(?<=libpoolpack\.a\()[^)]+/g);
  return { program, objects: [...new Set(objects)] };
}

test('a program that only reduces links nothing of the windows', async () => {
  const parts = [/^unity_geometry/, /^unity_windows/, /^unity_pooling/, /^scalar_windows/];
  const pooling = await linkWithMap('examples/native/main.cpp');
  for (const part of parts)
    assert.ok(
      pooling.objects.some((name) => part.test(name)),
      part.source,
    );

  const { program, objects } = await linkWithMap('tests/install/reductions.cpp');
  assert.equal(await capture(program, []), 'max 9 at 2, mean 4, top 9\n');
  assert.ok(objects.some((name) => name.startsWith('unity_reduction')));
  assert.deepEqual(
    objects.filter((name) => /geometry|windows|pooling|fused|resize/.test(name)),
    [],
  );
});

test('the openmp component runs an operator', async () => {
  const variables = { CMAKE_PREFIX_PATH: prefixes.static, CMAKE_CXX_COMPILER: 'g++' };
  await assertThreadsRun(await buildProject('tests/install/openmp', variables));
});

test('the openmp component says so when OpenMP is missing', async () => {
  const variables = { CMAKE_PREFIX_PATH: prefixes.static, CMAKE_DISABLE_FIND_PACKAGE_OpenMP: 'ON' };
  await assert.rejects(buildProject('tests/install/openmp', variables), /compiler with OpenMP/);
});

test('the shared library exports only the API, and needs no OpenMP', async () => {
  const library = join(prefixes.shared, 'lib', 'libpoolpack.so');
  await assertExportsOnlyTheApi(library);
  assert.doesNotMatch(await capture('readelf', ['--dynamic', library]), /NEEDED.*omp/);
});

test('sources that ask for 0.1 get this release, but programs linked with 0.1 do not', async () => {
  // The tests of find_package above build this project.
  const project = await readFile(join(root, 'examples/native/CMakeLists.txt'), 'utf8');
  assert.match(project, /find_package\(poolpack 0\.1 /);
  const folder = join(prefixes.shared, 'lib');
  const dynamic = await capture('readelf', ['--dynamic', join(folder, 'libpoolpack.so')]);
  assert.match(dynamic, /SONAME.*\[libpoolpack\.so\.0\.3\]/);
  assert.ok(!existsSync(join(folder, 'libpoolpack.so.0.1')));
});

test("the headers compile after Xlib's, whose Status is a macro that stays", async () => {
  const source = join(await newFolder(), 'x11.cpp');
  const lines = [
    '#include <X11/Xlib.h>',
    '#include <poolpack/poolpack.h>',
    '#include <poolpack/poolpack.hpp>',
    'Status threads = XInitThreads();',
    'auto status = poolpack::fill({}, {});',
  ];
  await writeFile(source, lines.join('\n'));
  await compileWithPkgConfig(prefixes.static, source, '-fsyntax-only');
});
