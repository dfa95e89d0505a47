// The packed tarball through each bundler, minified, and then in Chromium.
import assert from 'node:assert/strict';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';

import * as esbuild from 'esbuild';

import { browsers, launch, outcomeOf } from './support/browsers.mjs';
import { isolate, ISOLATION, SHARED } from './support/isolation.mjs';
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

  /** Gives the name of a page that runs a script. */
  async function pageFor(script) {
    const page = script.replace(/js$/, 'html');
    await writeFile(
      join(folder, page),
      `<!doctype html><script type="module" src="/${script}"></script>`,
    );
    return page;
  }

  /** Each bundles a script into a folder, and gives the path that runs it from there. */
  const bundlers = {
    async Vite(script, outDir) {
      const { build } = await importTool('vite');
      const input = join(folder, await pageFor(script));
      await build({ root: folder, logLevel: 'error', build: { outDir, rollupOptions: { input } } });
      return `/${await pageFor(script)}`;
    },
    async webpack(script, output) {
      const stats = await promisify(requireTool('webpack'))({
        mode: 'production',
        performance: false,
        context: folder,
        entry: `./${script}`,
        output: { path: join(folder, output) },
      });
      assert.deepEqual([stats.compilation.errors, stats.compilation.warnings], [[], []]);
      return '/classic/main.js';
    },
  };

  async function isolatedOutcome(output, path, policy) {
    const server = await serve(join(folder, output), (request, response) => {
      isolate(request, response);
      if (policy) response.setHeader('Content-Security-Policy', policy);
      scriptPages(request, response);
    });
    return outcomeOf(browser, server.url + path).finally(server.close);
  }

  /** The modules anywhere in a folder, by their contents. */
  async function modulesIn(path) {
    const names = (await readdir(path, { recursive: true })).filter((x) => x.endsWith('.wasm'));
    return (await Promise.all(names.map((name) => readFile(join(path, name))))).sort(
      Buffer.compare,
    );
  }

  for (const [name, bundle] of Object.entries(bundlers)) {
    test(`${name}, with no configuration`, async () => {
      await assertComputes(name, await bundle('bundled.js', name), 'relaxed-simd', 1);
    });

    test(`${name} has threads, in a page and in a worker`, async () => {
      const path = await bundle('bundled-threads-page.js', `${name}-threads`);
      for (const policy of [undefined, "worker-src 'self'"]) {
        assert.deepEqual(await isolatedOutcome(`${name}-threads`, path, policy), [SHARED, SHARED]);
      }
    });

    for (const entry of ['reduce', 'pool']) {
      test(`${name} emits only the modules of poolpack/${entry}`, async () => {
        const output = `${name}-${entry}`;
        assert.equal(await isolatedOutcome(output, await bundle(`bundled-${entry}.js`, output)), 1);
        const emitted = await modulesIn(join(folder, output));
        const own = await modulesIn(join(folder, 'node_modules/poolpack/dist', entry));
        assert.deepEqual(
          emitted.map((module, i) => module.equals(own[i])),
          [true, true, true],
        );
      });
    }
  }

  test("Vite's dev server, with no configuration but the headers", async () => {
    const { createServer } = await importTool('vite');
    const outcomes = {
      [await pageFor('bundled.js')]: computed('relaxed-simd'),
      [await pageFor('bundled-threads-page.js')]: [SHARED, SHARED],
      [await pageFor('bundled-reduce.js')]: 1,
      [await pageFor('bundled-pool.js')]: 1,
    };
    const server = await createServer({
      root: folder,
      logLevel: 'error',
      server: { port: 0, headers: ISOLATION },
      // Else it would also search the other tests' output.
      optimizeDeps: { entries: Object.keys(outcomes) },
    });
    try {
      const [url] = (await server.listen()).resolvedUrls.local;
      for (const [page, outcome] of Object.entries(outcomes)) {
        assert.deepEqual(await outcomeOf(browser, url + page), outcome);
      }
    } finally {
      await server.close();
    }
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
