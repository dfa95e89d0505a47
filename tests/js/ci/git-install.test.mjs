// Installs the last commit as users do. That builds all three modules afresh, so `npm test` leaves
// it to CI.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { root } from '../../../scripts/lib/paths.mjs';
import { capture } from '../../../scripts/lib/programs.mjs';
import { computed, emptyProject, runNode } from '../support/project.mjs';

const folder = await emptyProject();

test('npm install from a git URL gives a package that pools', async () => {
  await capture('npm', ['install', `git+${pathToFileURL(root)}`], { cwd: folder });
  const script =
    "import('./bundled.js').then(() => outcome).then(JSON.stringify).then(console.log)";
  const result = await runNode(folder, '--eval', script);
  assert.deepEqual(result, computed(result.target));
});
