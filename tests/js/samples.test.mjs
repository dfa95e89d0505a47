// Runs each JavaScript sample of the manual as a module, with `pp` loaded. A line of the form
// `expression; // → value` is an assertion.
import assert from 'node:assert/strict';
import { readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { load } from 'poolpack';

import { root } from '../../scripts/lib/paths.mjs';
import { installedProject } from './support/project.mjs';

const PAGES = [
  'README.md',
  'docs/javascript.md',
  'docs/operators.md',
  'docs/semantics.md',
  'docs/other-libraries.md',
  'docs/loading.md',
  'docs/recipes.md',
  'docs/rolling.md',
];
const { folder } = await installedProject();

// A recipe imports ONNX Runtime's tensor class.
const ort = 'node_modules/onnxruntime-common';
await symlink(join(root, 'tests/js/tools', ort), join(folder, ort), 'junction');

globalThis.pp = await load();
globalThis.assertShown = (got, shown) =>
  assert.deepEqual(ArrayBuffer.isView(got) ? [...got] : got, shown);

for (const page of PAGES) {
  test(page, async (t) => {
    const text = await readFile(join(root, page), 'utf8');
    const samples = [...text.matchAll(/^```js\n(.*?)^```/gms)];
    assert.notEqual(samples.length, 0);
    for (const { 1: code, index } of samples) {
      const line = text.slice(0, index).split('\n').length;
      const file = join(folder, `${page.replace('/', '-')}-${line}.js`);
      await writeFile(file, code.replace(/^( *)(.+?); +\/\/ → (.+)$/gm, '$1assertShown($2, $3);'));
      await t.test(`line ${line}`, () => import(pathToFileURL(file)));
    }
  });
}
