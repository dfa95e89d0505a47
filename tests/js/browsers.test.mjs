// The packed tarball in real browsers, with no bundler.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { browsers, launch, outcomeOf } from './support/browsers.mjs';
import { needs } from './support/needs.mjs';
import { computed, installedProject, scriptPages } from './support/project.mjs';
import { serve } from './support/server.mjs';

const { folder } = await installedProject();
const RELAXED = computed('relaxed-simd');

for (const [name, path] of Object.entries(browsers)) {
  describe(name, needs(path, name), () => {
    let browser;
    before(async () => (browser = await launch(name)));
    after(() => browser.close());

    /** Runs a fixture from an origin of its own, and gives its outcome and the modules fetched. */
    async function visit(script, intercept) {
      const server = await serve(folder, (request, response) => {
        intercept?.(request, response);
        scriptPages(request, response);
      });
      try {
        const outcome = await outcomeOf(browser, `${server.url}/page/${script}`);
        return { outcome, fetched: server.requests.join('\n').match(/[\w-]+\.wasm$/gm) };
      } finally {
        server.close();
      }
    }

    for (const [place, script] of [
      ['a page', 'plain.js'],
      ['a module worker', 'worker-page.js'],
      ['a service worker', 'service-worker-page.js'],
    ]) {
      test(`${place} fetches one module and computes`, async () => {
        assert.deepEqual(await visit(script), { outcome: RELAXED, fetched: ['relaxed-simd.wasm'] });
      });
    }

    test('an AudioWorklet computes, from bytes and from poolpack/inline', async () => {
      assert.deepEqual((await visit('worklet-page.js')).outcome, [RELAXED, computed('simd')]);
    });

    const policy = (sources) => (_, response) =>
      response.setHeader('Content-Security-Policy', `default-src 'self'; script-src ${sources}`);

    test("a policy of 'self' and 'wasm-unsafe-eval' is enough", async () => {
      const { outcome } = await visit('plain.js', policy("'self' 'wasm-unsafe-eval'"));
      assert.deepEqual(outcome, RELAXED);
    });

    test("a policy without 'wasm-unsafe-eval' gives an error that says so", async () => {
      await assert.rejects(visit('plain.js', policy("'self'")), /Security.Policy/);
    });

    test('ImageData and Float16Array go in and come out', async () => {
      assert.deepEqual((await visit('web-arrays.js')).outcome, {
        image: [255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0],
        pooled: ['Float16Array', 'float16', 1.5, 0.25],
        halfImage: [1, 3, 4],
        least: -3,
        resident: ['Uint16Array', 1.5],
      });
    });
  });
}
