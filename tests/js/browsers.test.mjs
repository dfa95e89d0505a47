// The packed tarball in real browsers, with no bundler.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { browsers, launch, outcomeOf } from './support/browsers.mjs';
import { isolate, SHARED } from './support/isolation.mjs';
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

    for (const [place, script] of [
      ['a page', 'threads.js'],
      ['a worker', 'threads-in-worker.js'],
    ]) {
      test(`${place} that is isolated has threads`, async () => {
        assert.deepEqual((await visit(script, isolate)).outcome, SHARED);
      });

      test(`${place} that is not has one thread, or an error that names the headers`, async () => {
        const { chosen, refusal } = (await visit(script)).outcome;
        assert.equal(chosen, 1);
        assert.match(refusal, /cannot have 2 threads: .*Cross-Origin-Embedder-Policy/);
      });
    }

    const isolatedWith = (workers) => (request, response) => {
      isolate(request, response);
      policy(`'self' 'wasm-unsafe-eval'; worker-src ${workers}`)(request, response);
    };

    for (const workers of ["'self'", 'blob:']) {
      test(`a policy with worker-src ${workers} is enough for threads`, async () => {
        assert.deepEqual((await visit('threads.js', isolatedWith(workers))).outcome, SHARED);
      });
    }

    test('a policy against workers gives one thread, or an error that says so', async () => {
      const { chosen, refusal } = (await visit('threads.js', isolatedWith("'none'"))).outcome;
      assert.equal(chosen, 1);
      assert.match(refusal, /a worker cannot start: .*security.policy/i);
    });

    for (const entry of ['reduce', 'pool']) {
      test(`poolpack/${entry} fetches its own module`, async () => {
        const server = await serve(folder, scriptPages);
        try {
          assert.equal(await outcomeOf(browser, `${server.url}/page/plain-entry.js?${entry}`), 1);
          assert.deepEqual(
            server.requests.filter((url) => url.endsWith('.wasm')),
            [`/node_modules/poolpack/dist/${entry}/wasm/relaxed-simd.wasm`],
          );
        } finally {
          server.close();
        }
      });
    }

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
