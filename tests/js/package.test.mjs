// The packed tarball, as Node, TypeScript, JavaScriptCore and the package linters see it.
import assert from 'node:assert/strict';
import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture, findProgram } from '../../scripts/lib/programs.mjs';
import { needs } from './support/needs.mjs';
import { computed, installedProject, runNode } from './support/project.mjs';

const { folder, tarball } = await installedProject();
const installed = (path) => readFile(join(folder, 'node_modules/poolpack', path));
const runTool = (path, ...args) => capture(join(root, path), args, { cwd: folder });

for (const entry of ['poolpack', 'poolpack/inline']) {
  for (const [way, expression] of [
    ['import', `await import('${entry}')`],
    ['require', `require('${entry}')`],
  ]) {
    test(`${way} of ${entry} gives three functions, and computes`, async () => {
      const script = `(async () => {
        const api = ${expression};
        const { compute } = await import('./compute.js');
        const result = compute(await api.load());
        console.log(JSON.stringify([Object.keys(api).sort(), api.detectTarget(), result]));
      })()`;
      const [names, target, result] = await runNode(folder, '--eval', script);
      assert.deepEqual(names, ['detectTarget', 'load', 'loadSync']);
      assert.notEqual(target, 'scalar');
      assert.deepEqual(result, computed(target));
    });
  }
}

const ENTRY_POINTS = {
  reduce:
    'reduceMax reduceMin reduceMean reduceSum reduceVariance reduceStd argMax argMin topK softmax ' +
    'logSoftmax topP envelope',
  pool:
    'maxPool minPool averagePool l2Pool argMaxPool argMinPool maxUnpool adaptiveMaxPool ' +
    'adaptiveMinPool adaptiveAveragePool opening closing fill pad',
};

for (const [entry, operators] of Object.entries(ENTRY_POINTS)) {
  for (const way of ['await import', 'require']) {
    test(`${way} of poolpack/${entry} and of its inline form gives just its operators`, async () => {
      const script = `(async () => {
        const instances = [
          await (${way}('poolpack/${entry}')).load(),
          (${way}('poolpack/${entry}/inline')).loadSync(),
        ];
        console.log(JSON.stringify(instances.map((pp) => Object.keys(pp).sort())));
      })()`;
      const keys = `${operators} info threads dispose memory alloc view prepare`.split(' ').sort();
      assert.deepEqual(await runNode(folder, '--eval', script), [keys, keys]);
    });
  }
}

test('import of the file that require resolves to finds the names', async () => {
  const script = `Promise.all(['poolpack', 'poolpack/reduce', 'poolpack/pool'].map(async (entry) => {
    const { load } = await import(require('node:url').pathToFileURL(require.resolve(entry)));
    return typeof load;
  })).then(JSON.stringify).then(console.log)`;
  assert.deepEqual(await runNode(folder, '--eval', script), ['function', 'function', 'function']);
});

test('importing does nothing, and loading adds no global or listener', async () => {
  assert.deepEqual(await runNode(folder, 'no-side-effects.js'), []);
});

test('it has no dependencies and no install script', async () => {
  const manifest = JSON.parse(await installed('package.json'));
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /^(?!dev).*dependencies/i.test(key)),
    [],
  );
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((key) => key.endsWith('install')),
    [],
  );
});

// The download has no budget. Twice its documented size catches an accident, such as debug names.
test('no download is twice what docs/loading.md says', async () => {
  const sizesIn = (text) => text.match(/[\d,]+(?= KB \|)/g).map((size) => size.replace(',', ''));
  const documented = sizesIn(await readFile(join(root, 'docs/loading.md'), 'utf8'));
  const dist = join(folder, 'node_modules/poolpack/dist');
  const measured = sizesIn(await capture(process.execPath, ['bench/sizes.js', dist]));
  assert.equal(measured.length, documented.length);
  measured.forEach((size, i) => assert.ok(size < 2 * documented[i], `${size} KB`));
});

test('the types hold under node16, for import and require, and under bundler', async () => {
  await copyFile(join(folder, 'types.ts'), join(folder, 'types.cts'));
  const tsc = (...args) =>
    runTool('node_modules/.bin/tsc', '--noEmit', '--strict', '--target', 'es2022', ...args);
  await tsc('--module', 'node16', 'types.ts', 'types.cts');
  await tsc('--module', 'esnext', '--moduleResolution', 'bundler', 'types.ts');
});

test("the types need neither the DOM's nor Node's", async () => {
  const declarations = 'node_modules/poolpack/dist/poolpack.d.ts';
  await runTool('node_modules/.bin/tsc', '--noEmit', '--strict', '--lib', 'es2020', declarations);
});

test('publint finds nothing', async () => {
  await runTool('tests/js/tools/node_modules/.bin/publint', 'run', tarball, '--strict');
});

test('Are the Types Wrong finds nothing', async () => {
  const entries = [
    '--entrypoints',
    '.',
    './inline',
    './reduce',
    './pool',
    './reduce/inline',
    './pool/inline',
  ];
  await runTool(
    'tests/js/tools/node_modules/.bin/attw',
    tarball,
    '--profile',
    'node16',
    ...entries,
  );
});

const jsc = findProgram('jsc');
for (const [target, flags] of [
  ['simd', []],
  ['scalar', ['--useWasmSIMD=false']],
]) {
  test(`JavaScriptCore ${flags} picks the ${target} module`, needs(jsc, 'jsc'), async () => {
    const output = await capture(jsc, [...flags, '-m', 'jsc.js'], { cwd: folder });
    assert.deepEqual(JSON.parse(output), [computed(target), computed(target)]);
  });
}
