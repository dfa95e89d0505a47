// Programs built against an installed copy.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { capture } from '../../scripts/lib/programs.mjs';
import {
  assertExampleRuns,
  assertExportsOnlyTheApi,
  assertThreadsRun,
  buildProject,
  compileWithPkgConfig,
  install,
} from './support.mjs';

const prefixes = { static: await install('native'), shared: await install('debug') };

for (const [kind, prefix] of Object.entries(prefixes)) {
  for (const compiler of ['g++', 'clang++-19']) {
    test(`find_package gives ${compiler} the ${kind} library`, async () => {
      const variables = { CMAKE_PREFIX_PATH: prefix, CMAKE_CXX_COMPILER: compiler };
      await assertExampleRuns(join(await buildProject('examples/native', variables), 'example'));
    });
  }

  test(`pkg-config gives the ${kind} library`, async () => {
    await assertExampleRuns(await compileWithPkgConfig(prefix, 'examples/native/main.cpp'));
  });
}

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

test('POOLPACK_BACKEND picks the backend, and an unknown name is an error', async () => {
  const program = await compileWithPkgConfig(prefixes.static, 'examples/native/main.cpp');
  const runWith = (name) => capture(program, [], { env: { POOLPACK_BACKEND: name } });
  assert.match(await runWith('scalar'), /rmax: 9, by \S*scalar/);
  await assert.rejects(runWith('abacus'), /abacus/);
});
