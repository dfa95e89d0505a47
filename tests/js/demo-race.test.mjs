// The race of examples/browser, in Chromium.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { browsers } from './support/browsers.mjs';
import {
  openForEachTest,
  openWithFaults,
  page,
  race,
  textOf,
  visibleText,
  waitForText,
} from './support/demo.mjs';
import { needs } from './support/needs.mjs';

describe("the demo's race", needs(browsers.chromium, 'chromium'), () => {
  openForEachTest();

  test('races the three modules and JavaScript', async () => {
    const heats = (await race()).slice(0, -1);
    assert.equal(heats.length, 3);
    for (const lanes of heats) {
      const names = lanes.map(({ name }) => name);
      assert.deepEqual(names, ['JavaScript', 'scalar', 'simd', 'relaxed-simd']);
      for (const { outcome, bar } of lanes) {
        assert.match(outcome, /^[\d.]+ ms · [\d.]+×$/);
        assert.ok(bar > 0);
      }
      assert.equal(Math.round(Math.max(...lanes.map(({ bar }) => bar))), 100);
    }
  });

  test('races threads against one', async () => {
    const [alone, ...teams] = (await race()).at(-1);
    assert.deepEqual([alone.name, teams[0].name], ['1 thread', '2 threads']);
    for (const { outcome } of [alone, ...teams]) assert.match(outcome, /^[\d.]+ ms · [\d.]+×$/);
  });

  test('says what threads lack, on a page that is not isolated', async (t) => {
    await openWithFaults(t, {}); // Its proxy passes on no header of isolation.
    const [alone, two] = (await race()).at(-1);
    assert.match(alone.outcome, / ms /);
    assert.deepEqual([two.outcome, two.bar], ['does not start', 0]);
    assert.match(await textOf('#race-failures'), /2 threads: .*Cross-Origin-Opener-Policy/);
  });

  test('does not time a module that is lost or cannot run, or a result that differs', async () => {
    // The worker gets no file for one module, an engine without relaxed SIMD for another, and a wrong
    // plain loop for the floats.
    const sabotage = `
      const { fetch } = self;
      self.fetch = async (url) => {
        if (/scalar/.test(url)) throw new TypeError('Failed to fetch');
        return fetch(new URL(url, origin));
      };
      const { validate } = WebAssembly;
      const isRelaxedProbe = (bytes) => bytes.length < 100 && bytes.includes(0x8e);
      WebAssembly.validate = (bytes) => !isRelaxedProbe(bytes) && validate(bytes);
      const { max } = Math;
      Math.max = (...values) => (values.length === 4 && values[0] % 1 ? 0 : max(...values));`;
    await page.evaluate((sabotage) => {
      window.Worker = class extends Worker {
        constructor(url, options) {
          const script = new Blob([`${sabotage} import('${url}');`], { type: 'text/javascript' });
          super(URL.createObjectURL(script), options);
        }
      };
    }, sabotage);

    const [, floats, logits] = await race();
    assert.deepEqual(floats.slice(1), [
      { name: 'scalar', outcome: 'download failed', bar: 0 },
      { name: 'simd', outcome: 'wrong result', bar: 0 },
      { name: 'relaxed-simd', outcome: 'cannot run here', bar: 0 },
    ]);
    assert.match(logits[2].outcome, / ms /);
  });

  const truncate = (response, bytes) => response.end(bytes.subarray(0, 5000));
  const hang = (response, bytes) => response.write(bytes.subarray(0, 5000));

  test('races the other modules if a download hangs', async (t) => {
    await openWithFaults(t, { '/wasm/scalar.wasm': hang });
    for (const [plain, scalar, ...others] of (await race()).slice(0, -1)) {
      assert.equal(scalar.outcome, 'download failed');
      for (const { outcome } of [plain, ...others]) assert.match(outcome, / ms /);
    }
    assert.match(await visibleText(), /scalar\.wasm did not arrive in 10 seconds/);
  });

  test('ends the race if its worker never arrives', async (t) => {
    await openWithFaults(t, { '/race-worker.js': hang });
    await page.evaluate(() => {
      const { setTimeout } = window;
      window.setTimeout = (call, ms, ...args) => setTimeout(call, ms / 100, ...args);
    });
    await page.click('#race');
    await waitForText('#race-status', 'its worker gave no answer');
    assert.equal(await page.$eval('#race', (button) => button.ariaDisabled), null);
  });

  test('says in view that a module is damaged', async (t) => {
    await openWithFaults(t, { '/wasm/relaxed-simd.wasm': truncate });
    const [[, , simd, relaxed]] = await race();
    assert.equal(relaxed.outcome, 'file is damaged');
    assert.match(simd.outcome, / ms /);
    assert.match(await visibleText(), /relaxed-simd: .* is damaged: its 5000 bytes/);
    assert.match(await textOf('#message'), /relaxed-simd\.wasm is damaged/);
    assert.equal(await textOf('#target'), 'simd');
  });
});
