// The packed tarball through each bundler, minified, and then in Chromium.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';

import * as esbuild from 'esbuild';

import { browsers, launch, outcomeOf } from './support/browsers.mjs';
import { needs } from './support/needs.mjs';
import { computed, installedProject, scriptPages } from './support/project.mjs';
import { serve } from './support/server.mjs';
import { importTool, requireTool } from './tools/index.mjs';

const { folder } = await installedProject();

describe('bundlers', needs(browsers.chromium, 'chromium'), () => {
  let browser;
  before(async () => (browser = await launch('chromium')));
  after(() => browser.close());

  /** Serves a bundler's output alone, so that nothing can come from node_modules. */
  async function assertComputes(output, path, target, modulesFetched) {
    const server = await serve(join(folder, output), scriptPages);
    try {
      assert.deepEqual(await outcomeOf(browser, server.url + path), computed(target));
      assert.equal(server.requests.filter((url) => url.endsWith('.wasm')).length, modulesFetched);
    } finally {
      server.close();
    }
  }

  test("Vite's dev server, with no configuration", async () => {
    const { createServer } = await importTool('vite');
    const server = await createServer({ root: folder, logLevel: 'error', server: { port: 0 } });
    try {
      const [url] = (await server.listen()).resolvedUrls.local;
      assert.deepEqual(await outcomeOf(browser, url), computed('relaxed-simd'));
    } finally {
      await server.close();
    }
  });

  test("Vite's build, with no configuration", async () => {
    const { build } = await importTool('vite');
    await build({ root: folder, logLevel: 'error' });
    await assertComputes('dist', '/', 'relaxed-simd', 1);
  });

  test('webpack, with no configuration', async () => {
    const stats = await promisify(requireTool('webpack'))({
      mode: 'production',
      performance: false,
      context: folder,
      entry: './bundled.js',
      output: { path: join(folder, 'webpack') },
    });
    assert.deepEqual([stats.compilation.errors, stats.compilation.warnings], [[], []]);
    await assertComputes('webpack', '/classic/main.js', 'relaxed-simd', 1);
  });

  async function bundleWithEsbuild(entry, output, options) {
    const { warnings } = await esbuild.build({
      entryPoints: [join(folder, entry)],
      outfile: join(folder, output, 'main.js'),
      bundle: true,
      minify: true,
      ...options,
    });
    assert.deepEqual(warnings, []);
  }

  test('esbuild and poolpack/inline, with no configuration', async () => {
    await bundleWithEsbuild('bundled-inline.js', 'inline');
    await assertComputes('inline', '/page/main.js', 'simd', 0);
  });

  test("esbuild's file loader", async () => {
    await bundleWithEsbuild('bundled-file.js', 'file', {
      loader: { '.wasm': 'file' },
      publicPath: '/',
    });
    await assertComputes('file', '/page/main.js', 'simd', 1);
  });

  for (const format of ['esm', 'iife']) {
    test(`esbuild loses the modules in ${format} format, and the error gives the cure`, async () => {
      await bundleWithEsbuild('bundled.js', format, { format });
      await assert.rejects(
        assertComputes(format, '/page/main.js'),
        /relaxed-simd\.wasm.*poolpack\/inline/,
      );
    });
  }
});
