// A prepared call on the audio thread of real browsers.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { browsers, launch, outcomeOf } from './support/browsers.mjs';
import { needs } from './support/needs.mjs';
import { installedProject, scriptPages } from './support/project.mjs';
import { serve } from './support/server.mjs';

const { folder } = await installedProject();

for (const [name, path] of Object.entries(browsers)) {
  test(`a prepared meter runs in an AudioWorklet of ${name}`, needs(path, name), async (t) => {
    const server = await serve(folder, scriptPages);
    t.after(() => server.close());
    const browser = await launch(name);
    t.after(() => browser.close());

    const { peaks, levels, results } = await outcomeOf(browser, `${server.url}/page/meter-page.js`);
    // Block n is a square wave between 0 and -n / 64.
    const heights = Array.from({ length: 64 }, (_, n) => n / 64);
    assert.deepEqual(peaks, heights);
    heights.forEach((height, n) => assert.ok(Math.abs(levels[n] - height * Math.SQRT1_2) < 1e-6));
    assert.equal(results, 1);
  });
}
