// examples/browser in Chromium, as `npm run demo` serves it: the page, and its pictures.
import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { PNG } from 'pngjs';
import { load } from 'poolpack';

import { operators } from '../../examples/browser/operators.js';
import { capture } from '../../scripts/lib/programs.mjs';
import { browsers } from './support/browsers.mjs';
import {
  DEMO,
  drop,
  openForEachTest,
  page,
  pixelsOf,
  race,
  redsOf,
  runCopiedCode,
  runShownCode,
  set,
  textOf,
  waitForText,
} from './support/demo.mjs';
import { greyPng, rgbaPng, wav } from './support/media.mjs';
import { needs } from './support/needs.mjs';

const SMALL = greyPng([
  [10, 80, 30, 20],
  [40, 50, 60, 90],
]);

test('the script refuses a wrong flag', async () => {
  await assert.rejects(capture(process.execPath, [...DEMO, '--port', 'x']), /--port must be/);
  await assert.rejects(capture(process.execPath, [...DEMO, '--phone']), /Usage: npm run demo/);
});

describe('the demo', needs(browsers.chromium, 'chromium'), () => {
  openForEachTest();

  test('opens on a picture, and shows code that gives each output', async () => {
    const image = await pixelsOf('#input');
    assert.ok(new Set(image.data).size > 200);
    for (const operator of Object.keys(operators).filter((name) => name !== 'findPeaks')) {
      await set({ operator });
      const expected = await runShownCode({ image: { ...image, data: Buffer.from(image.data) } });
      const output = await pixelsOf('#output');
      assert.deepEqual([output.height, output.width, 4], expected.shape, operator);
      assert.ok(output.data.equals(expected.data), operator);
    }
    await set({ operator: 'findPeaks' });
    const [count] = (await runShownCode({ image })).values.shape;
    assert.ok(count > 10);
    assert.match(await textOf('#output-caption'), new RegExp(`: ${count}$`));
  });

  const operatorNames = () => page.$$eval('[name=operator]', (all) => all.map((at) => at.value));

  test('shows the time of a call for every operator', async () => {
    for (const operator of await operatorNames()) {
      await set({ operator });
      await waitForText('#time', 'a call');
      const [, name, ms] = (await textOf('#time')).match(/^(\w+): ([\d.]+) ms a call/);
      assert.ok((await textOf('#code')).includes(`pp.${name}(`) && ms > 0, operator);
    }
  });

  test('names the module, the host and the kernels', async () => {
    assert.equal(await textOf('#target'), 'relaxed-simd');
    assert.match(await textOf('#host'), /^(x86|arm)$/);
    const configs = await page.$$eval('#kernels dt', (all) => all.map((dt) => dt.textContent));
    assert.deepEqual(configs, Object.keys((await load()).info.kernels));
    assert.notEqual(await textOf('#kernels dd'), '');
  });

  test('pools a dropped image', async () => {
    await drop('small.png', SMALL);
    for (const [operator, reds] of Object.entries({
      maxPool: [80, 90],
      minPool: [10, 20],
      averagePool: [45, 50],
      maxUnpool: [0, 80, 0, 0, 0, 0, 0, 90],
    })) {
      await set({ operator, window: 2, stride: 2 });
      assert.deepEqual(await redsOf('#output'), reds, operator);
      assert.match(await textOf('#code'), new RegExp(`pp\\.${operator}\\(`));
    }
    await set({ operator: 'maxPool', window: 32, stride: 32 });
    assert.deepEqual(await redsOf('#output'), [90]);
  });

  test('grows a dot into the shape of the brush', async () => {
    const dot = Array.from({ length: 5 }, () => Array(7).fill(0));
    dot[2][3] = 1;
    await drop('dot.png', greyPng(dot));
    await set({ operator: 'brush', brushWidth: 7, brushHeight: 5 });
    const rows = (await redsOf('#output')).join('').match(/.{7}/g);
    assert.deepEqual(rows, ['0001000', '1111111', '1111111', '1111111', '0001000']);
  });

  test('blurs, and times the narrowest and the widest window too', async () => {
    await drop('step.png', greyPng([[110, ...Array(11).fill(0)]]));
    await set({ operator: 'blur', blur: 11 });
    assert.deepEqual(await redsOf('#output'), [18, 16, 14, 12, 11, 10, 0, 0, 0, 0, 0, 0]);
    await waitForText('#time', 'a call');
    assert.match(await textOf('#time'), /a call · [\d.]+ ms at 11×11 · [\d.]+ ms at 201×201$/);
  });

  test('adds noise to a picture, and takes it out with a median', async () => {
    const halves = Array.from({ length: 30 }, () => [
      ...Array(20).fill(60),
      ...Array(20).fill(190),
    ]);
    const spoilt = (reds) => reds.filter((red) => red === 0 || red === 255).length;
    await drop('halves.png', greyPng(halves));
    await set({ operator: 'median', median: 7, noise: 10 });
    const noisy = spoilt(await redsOf('#input'));
    assert.ok(noisy > 80 && noisy < 160, `${noisy} of 1200 pixels`);
    assert.deepEqual(new Set(await redsOf('#output')), new Set([60, 190]));
    await set({ operator: 'maxPool' });
    assert.deepEqual(await redsOf('#input'), halves.flat());
  });

  test('opens bright specks away, and closes dark ones', async () => {
    await drop('specks.png', greyPng([[50, 50, 50, 250, 50, 50, 50, 0, 50, 50, 50]]));
    await set({ operator: 'opening', disc: 3 });
    assert.deepEqual(await redsOf('#output'), [50, 50, 50, 50, 50, 50, 50, 0, 50, 50, 50]);
    await set({ operator: 'closing' });
    assert.deepEqual(await redsOf('#output'), [50, 50, 50, 250, 50, 50, 50, 50, 50, 50, 50]);
  });

  test('circles the peaks above the threshold', async () => {
    const rows = Array.from({ length: 100 }, () => Array(320).fill(0));
    [rows[20][250], rows[70][40]] = [255, 120];
    await drop('spots.png', greyPng(rows));
    // The rings have a radius of 4, and are the only green in the picture.
    const ringed = async () => {
      const { data } = await pixelsOf('#output');
      return [20 * 320 + 254, 70 * 320 + 44].map((pixel) => data[4 * pixel + 1] > 100);
    };
    await set({ operator: 'findPeaks', threshold: 50 });
    assert.deepEqual(await ringed(), [true, true]);
    await set({ threshold: 150 });
    assert.deepEqual(await ringed(), [true, false]);
    assert.match(await textOf('#output-caption'), /: 1$/);
  });

  test('counts more peaks than it rings', async () => {
    const dots = (y) => Array.from({ length: 100 }, (_, x) => (x % 4 || y % 4 ? 0 : 255));
    await drop('dots.png', greyPng(Array.from({ length: 60 }, (_, y) => dots(y))));
    await set({ operator: 'findPeaks', spacing: 3 });
    assert.match(await textOf('#output-caption'), /: 375; the best 200 are ringed$/);
  });

  test('says that a picture was shrunk', async () => {
    await drop('wide.png', greyPng([Array(2560).fill(9), Array(2560).fill(9)]));
    assert.equal(await textOf('#input-caption'), 'wide.png, 1280×1, shrunk from 2560×2');
  });

  const CLEAR = [0, 0, 0, 0];
  const ORANGE = [200, 100, 50, 255];
  const outputPixels = async () => {
    const { data } = await pixelsOf('#output');
    return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
  };

  test('grows a shape of any colour over a transparent ground', async () => {
    for (const colour of [[255, 255, 255, 255], [0, 0, 0, 255], ORANGE]) {
      await drop(`${colour}.png`, rgbaPng([[CLEAR, CLEAR, colour, CLEAR, [255, 255, 255, 0]]]));
      for (const operator of ['brush', 'maxPool']) {
        await set({ operator, brushWidth: 3, brushHeight: 3, window: 3, stride: 1 });
        assert.deepEqual(await outputPixels(), [CLEAR, colour, colour, colour, CLEAR], operator);
      }
    }
    const ground = await page.$eval('#output', (at) => getComputedStyle(at).backgroundImage);
    assert.match(ground, /conic-gradient/);
  });

  test('does not give the colour of a faint edge to a shape', async () => {
    await drop('edge.png', rgbaPng([[ORANGE, [255, 255, 255, 3]]]));
    await set({ operator: 'brush' });
    assert.deepEqual(await outputPixels(), [ORANGE, ORANGE]);
    await set({ operator: 'maxUnpool', window: 2, stride: 2 });
    assert.deepEqual(await outputPixels(), [ORANGE, [0, 0, 0, 3]]);
  });

  test('blurs a shape into a transparent ground without darkening it', async () => {
    const magenta = (alpha) => [255, 0, 255, alpha];
    await drop('dot.png', rgbaPng([[magenta(255), ...Array(6).fill(CLEAR)]]));
    await set({ operator: 'blur', blur: 11 });
    assert.deepEqual(await outputPixels(), [...[43, 36, 36, 36, 36, 36].map(magenta), CLEAR]);
    await set({ operator: 'averagePool', window: 5, stride: 7 });
    assert.deepEqual(await outputPixels(), [magenta(51)]);
  });

  test('shows the pixels of a small picture crisply', async () => {
    const board = (_, y) => Array.from({ length: 8 }, (_, x) => ((x + y) % 2 ? 200 : 100));
    const rows = Array.from({ length: 8 }, board);
    rows[1][1] = 255;
    await drop('board.png', greyPng(rows));
    await set({ operator: 'maxPool', window: 1, stride: 1 });
    const assertCrisp = async (selector) => {
      const shot = Buffer.from(await (await page.$(selector)).screenshot());
      const { data, width, height } = PNG.sync.read(shot);
      const row = data.subarray(4 * width * Math.floor(0.51 * height)).subarray(0, 4 * width);
      const reds = new Set(row.filter((red, i) => i % 4 === 0 && red >= 100));
      assert.deepEqual(reds, new Set([100, 200]), selector);
    };
    await assertCrisp('#input');
    await assertCrisp('#output');

    await set({ operator: 'findPeaks', threshold: 90 });
    await assertCrisp('#output');
    assert.ok(
      (await outputPixels()).some((pixel) => pixel.join() === '94,234,212,255'),
      'no ring',
    );
  });

  test('shows code that runs by itself', async () => {
    const logo = rgbaPng([[CLEAR, ORANGE, [0, 0, 255, 51], CLEAR, CLEAR]]);
    for (const [name, file] of Object.entries({ 'small.png': SMALL, 'logo.png': logo })) {
      await drop(name, file);
      for (const operator of ['maxPool', 'minPool', 'brush', 'median', 'closing', 'maxUnpool']) {
        await set({ operator, window: 2, stride: 1, brushWidth: 3, median: 3, disc: 3 });
        assert.deepEqual(await runCopiedCode(file), (await outputPixels()).flat(), operator);
      }
    }
    await set({ operator: 'findPeaks', threshold: 50 });
    assert.deepEqual(await runCopiedCode(logo, (peaks) => peaks.coordinates), [0, 1]);

    const ramp = new Float32Array(640).map((_, i) => i / 1024);
    const sound = wav(ramp, { rate: 22050 });
    await drop('ramp.wav', sound);
    await set({ zoom: 0 });
    assert.deepEqual(await runCopiedCode(sound, ([{ max }]) => max), [...ramp]);

    await set({ operator: 'chart', chartZoom: 0 });
    const log = Buffer.from(JSON.stringify({ times: [0, 1, 2], values: [-3, null, -2] }));
    assert.equal((await runCopiedCode(log, ({ max }) => max))[0], -2);
  });

  test('says that it cannot decode a file, and shows names as text', async () => {
    const name = '<img src=x><b>notes.png';
    const code = await textOf('#code');
    for (const [file, bytes] of [
      [name, Buffer.from('Only text')],
      ['empty.wav', []],
      ['silent.wav', wav(new Int16Array(0))],
    ]) {
      await drop(file, bytes, '#message');
      const expected = `${file} is not an image or a sound that this browser can read.`;
      assert.equal(await textOf('#message'), expected);
      assert.equal(await textOf('#code'), code);
    }
    await drop(name, SMALL);
    assert.equal(await textOf('#input-caption'), `${name}, 4×2`);
    assert.equal(await textOf('#message'), '');
  });

  test('pools the camera, and releases it', async () => {
    await page.evaluate(() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (asked) => (window.stream = await open(asked));
    });
    await page.click('#camera');
    await waitForText('#input-caption', 'Camera');
    const first = await page.$eval('#output', (canvas) => canvas.toDataURL());
    await page.waitForFunction(
      (first) => document.querySelector('#output').toDataURL() !== first,
      { polling: 100 },
      first,
    );
    await page.click('#camera');
    await page.waitForFunction(() => !window.stream.active);

    const options = { window: [7, 7], strides: 2, padding: 'same' };
    const expected = (await load()).maxPool(await pixelsOf('#input'), options);
    assert.ok((await pixelsOf('#output')).data.equals(expected.data));
  });

  test('says that the camera was refused', async () => {
    await page.evaluate(() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error('Permission denied'));
    });
    await page.click('#camera');
    await waitForText('#message', 'The camera did not start: Permission denied');
    assert.equal(await page.$eval('#camera', (button) => button.ariaPressed), 'false');
  });

  test('works by keyboard', async (t) => {
    const folder = await mkdtemp(join(tmpdir(), 'poolpack-'));
    t.after(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, 'chosen.png'), SMALL);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    // A busy page handles keys ahead of the command that intercepts the dialog. Commands keep
    // their order, so the answer to a later one shows that the interception is on.
    const [chooser] = await Promise.all([
      page.waitForFileChooser(),
      page.evaluate(() => true).then(() => press('Tab', 'Enter')),
    ]);
    await chooser.accept([join(folder, 'chosen.png')]);
    await waitForText('#input-caption', 'chosen.png');

    await press('Tab', 'Tab', 'Tab', 'ArrowRight', 'Tab', 'Home', 'ArrowRight', 'Tab', 'Home');
    const code = "pp.minPool(image, { window: [2, 2], strides: 1, padding: 'same' });";
    assert.equal(await textOf('#call'), `const result = ${code}`);
    assert.deepEqual(await redsOf('#output'), [10, 30, 20, 20, 40, 50, 60, 90]);

    await press('Tab');
    assert.equal(await page.evaluate(() => document.activeElement.id), 'race');
  });

  test('shows an error in view, however far the page is scrolled', async () => {
    await page.setViewport({ width: 360, height: 640 });
    await page.$eval('#race', (button) => button.scrollIntoView());
    await drop('notes.txt', [0], '#message');
    const { top, bottom } = await page.$eval('#message', (at) =>
      at.getBoundingClientRect().toJSON(),
    );
    assert.ok(top >= 0 && bottom <= 640, `from ${top} to ${bottom}`);
  });

  test('does not scroll sideways at 360 pixels', async () => {
    await page.setViewport({ width: 360, height: 740 });
    await drop(`${'long'.repeat(40)}.png`, SMALL);
    await drop(`${'long'.repeat(40)}.txt`, [0], '#message');
    await race();
    for (const operator of await operatorNames()) {
      await set({ operator });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, operator);
    }
  });
});
