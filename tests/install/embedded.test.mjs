// Projects that build poolpack as a part of themselves.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import {
  assertExampleRuns,
  assertExportsOnlyTheApi,
  assertThreadsRun,
  buildProject,
  cmake,
  newFolder,
} from './support.mjs';

/** Builds and runs the parent project, to which poolpack must add no tests and no install rules. */
async function buildParent(variables) {
  const folder = await buildProject('tests/install/parent', { POOLPACK: root, ...variables });
  await assertExampleRuns(join(folder, 'example'));
  assert.ok(existsSync(join(folder, 'poolpack', 'native')));
  assert.ok(!existsSync(join(folder, 'poolpack', 'tests')));
  const prefix = await newFolder();
  await capture(cmake, ['--install', folder, '--prefix', prefix]);
  assert.deepEqual(await readdir(prefix), []);
  return folder;
}

test('add_subdirectory, static, with GCC and OpenMP', async () => {
  const folder = await buildParent({ METHOD: 'add_subdirectory', CMAKE_CXX_COMPILER: 'g++' });
  await assertThreadsRun(folder);
});

test('FetchContent, shared, with Clang', async () => {
  const folder = await buildParent({
    METHOD: 'FetchContent',
    CMAKE_CXX_COMPILER: 'clang++-22',
    BUILD_SHARED_LIBS: 'ON',
  });
  await assertExportsOnlyTheApi(join(folder, 'poolpack', 'libpoolpack.so'));
});
