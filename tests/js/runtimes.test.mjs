// The packed tarball in hosts that resolve or load it in ways of their own.
import assert from 'node:assert/strict';
import { cp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import * as esbuild from 'esbuild';

import { capture } from '../../scripts/lib/programs.mjs';
import { computed, emptyProject, installedProject, runNode } from './support/project.mjs';
import { requireTool } from './tools/index.mjs';

const { folder } = await installedProject();

/** These have no package, so a bundle in one can count on nothing but itself. */
const [deployed, unbuilt] = [await emptyProject(), await emptyProject()];

for (const environment of ['node', 'jsdom']) {
  test(`Jest, in its ${environment} environment`, async () => {
    const testEnvironment = requireTool.resolve(`jest-environment-${environment}`);
    const config = JSON.stringify({ testEnvironment, cacheDirectory: join(folder, 'cache') });
    const jest = [requireTool.resolve('jest/bin/jest'), '--config', config, '--no-color'];
    assert.match(await capture(process.execPath, jest, { cwd: folder }), /Tests: +4 passed/);
  });
}

async function assertBundleComputes(bundle) {
  const script = `import('./${bundle}').then(() => outcome).then(JSON.stringify).then(console.log)`;
  const result = await runNode(deployed, '--eval', script);
  assert.notEqual(result.target, 'scalar');
  assert.deepEqual(result, computed(result.target));
}

test("webpack's bundle for a server, with assets addressed for browsers as in Next.js", async () => {
  const stats = await promisify(requireTool('webpack'))({
    mode: 'none',
    target: 'node',
    context: folder,
    entry: './bundled.js',
    output: { path: deployed, filename: 'webpack.cjs', publicPath: '/_next/' },
  });
  assert.deepEqual([stats.compilation.errors, stats.compilation.warnings], [[], []]);
  await assertBundleComputes('webpack.cjs');
});

for (const [format, bundle] of [
  ['esm', 'esbuild.mjs'],
  ['cjs', 'esbuild.cjs'],
]) {
  test(`esbuild's ${format} bundle for a server`, async () => {
    const [entryPoints, outfile] = [[join(folder, 'bundled.js')], join(deployed, bundle)];
    await esbuild.build({ entryPoints, outfile, format, bundle: true, platform: 'node' });
    await assertBundleComputes(bundle);
  });
}

test("esbuild's bundle for a server has threads, and the smaller entry points", async () => {
  const contents = `
    import { load } from 'poolpack';
    import * as pool from 'poolpack/pool';
    import * as reduce from 'poolpack/reduce';
    const [whole, ...parts] = [await load({ threads: 2 }), await pool.load(), await reduce.load()];
    const x = Int8Array.of(4, 9);
    console.log([whole.threads, parts[0].fill(x, { value: 1 })[0], parts[1].reduceMax(x)]);`;
  await esbuild.build({
    stdin: { contents, resolveDir: folder },
    outfile: join(deployed, 'entries.mjs'),
    format: 'esm',
    bundle: true,
    platform: 'node',
  });
  assert.deepEqual(await runNode(deployed, 'entries.mjs'), [2, 1, 1]);
});

/** Bundles a worker as Wrangler does, runs its `test` handler, and gives what that logs. */
async function inWorkerd(worker) {
  await esbuild.build({
    stdin: { contents: worker, resolveDir: folder },
    outfile: join(deployed, 'worker.js'),
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
    assetNames: '[name]',
  });
  await writeFile(
    join(deployed, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
     const config :Workerd.Config = (services = [(name = "main", worker = (
       compatibilityDate = "2025-01-01",
       modules = [
         (name = "worker.js", esModule = embed "worker.js"),
         (name = "simd.wasm", wasm = embed "simd.wasm")]))]);`,
  );
  return capture(requireTool('workerd').default, ['test', 'config.capnp'], { cwd: deployed });
}

test("Cloudflare's workerd takes an imported module, and the error for bytes says so", async () => {
  const output = await inWorkerd(`
    import { load } from 'poolpack/inline';
    import worker from './workerd.js';
    export default {
      async test() {
        console.log(await worker.fetch().text());
        await load().catch((error) => console.log(error.message));
      },
    };`);
  assert.deepEqual(JSON.parse(output.match(/^\{.*/m)), computed('simd'));
  assert.match(output, /no module works here.*poolpack\/wasm\/simd\.wasm.*loadSync/);
});

test('a package that was never built says so', async () => {
  const copy = join(unbuilt, 'node_modules/poolpack');
  await cp(join(folder, 'node_modules/poolpack'), copy, { recursive: true });
  await rm(join(copy, 'dist'), { recursive: true });
  for (const args of [['bundled.js'], ['bundled-pool.js'], ['--eval', "require('poolpack')"]]) {
    await assert.rejects(runNode(unbuilt, ...args), /Error: poolpack is not built/);
  }
});
