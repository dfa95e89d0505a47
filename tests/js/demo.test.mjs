// examples/browser in Chromium, as `npm run demo` serves it.
import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { PNG } from 'pngjs';
import { load } from 'poolpack';

import { columnEdges, sampleSeries } from '../../examples/browser/series.js';
import { capture } from '../../scripts/lib/programs.mjs';
import { browsers } from './support/browsers.mjs';
import {
  DEMO,
  drop,
  openForEachTest,
  openWithFaults,
  page,
  pixelsOf,
  race,
  redsOf,
  runCopiedCode,
  runShownCode,
  set,
  textOf,
  visibleText,
  waitForText,
} from './support/demo.mjs';
import { greyPng, rf64, rgbaPng, wav } from './support/media.mjs';
import { needs } from './support/needs.mjs';

const SMALL = greyPng([
  [10, 80, 30, 20],
  [40, 50, 60, 90],
]);

test('the script refuses a wrong flag', async () => {
  await assert.rejects(capture(process.execPath, [...DEMO, '--port', 'x']), /--port must be/);
  await assert.rejects(capture(process.execPath, [...DEMO, '--phone']), /Usage: npm run demo/);
});

test('the last column of the chart holds a point at its very end', () => {
  assert.deepEqual(columnEdges(Float64Array.of(0, 1, 2, 3, 4, 5), 0, 4, 2), [0, 2, 5]);
});

describe('the demo', needs(browsers.chromium, 'chromium'), () => {
  openForEachTest();

  test('opens on a picture, and shows code that gives each output', async () => {
    const image = await pixelsOf('#input');
    assert.ok(new Set(image.data).size > 200);
    for (const operator of ['maxPool', 'minPool', 'averagePool', 'brush', 'blur', 'maxUnpool']) {
      await set({ operator });
      const expected = await runShownCode({ image });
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
      for (const operator of ['maxPool', 'minPool', 'brush', 'maxUnpool']) {
        await set({ operator, window: 2, stride: 1, brushWidth: 3 });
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

  /** The rows in which a column of the output is drawn. */
  async function inkedRows(x) {
    const { data, width, height } = await pixelsOf('#output');
    return [...Array(height).keys()].filter((y) => data[4 * (y * width + x) + 3] > 127);
  }

  test('draws both channels of a sound', async () => {
    const onlyRight = new Int16Array(25600).map((_, i) => [0, 16384, 0, -16384][i % 4]);
    await drop('right.wav', wav(onlyRight, { channels: 2 }));
    const rows = await inkedRows(300);
    assert.deepEqual([rows.slice(0, 3), rows.length], [[99, 100, 249], 2 + 102]);
    const channels = [0, 0.5].map((level) => new Float32Array(12800).fill(level));
    const shown = await runShownCode({ channels });
    assert.deepEqual(
      shown.map(({ max }) => max.data[300]),
      [0, 0.5],
    );
  });

  test('shows the samples of a sound at its own rate', async () => {
    const click = new Float32Array(6400).fill(1, 3205, 3206);
    for (const rate of [8000, 48000, 96000]) {
      await drop(`${rate}.mp3`, wav(click, { rate }));
      await set({ zoom: 0 });
      assert.match(await textOf('#code'), /subarray\(0, 6400\)/);
      assert.deepEqual(await inkedRows(319), [199, 200]);
      assert.deepEqual(await inkedRows(320), [...Array(201).keys()]);
      assert.doesNotMatch(await visibleText(), /differ from the file/);
    }
  });

  test('says that a sound was resampled, if the browser refuses its rate', async () => {
    await page.evaluate(() => {
      window.OfflineAudioContext = class extends OfflineAudioContext {
        constructor(channels, length, rate) {
          if (rate > 96000) throw new DOMException('Out of range', 'NotSupportedError');
          super(channels, length, rate);
        }
      };
    });
    await drop('studio.wav', wav(new Int16Array(1920), { rate: 192000 }));
    await set({ zoom: 1 });
    assert.match(await visibleText(), /Resampled, since this browser cannot decode at 192,000 Hz/);
    await set({ operator: 'maxPool' });
    assert.doesNotMatch(await visibleText(), /Resampled/);
  });

  test('says that a sound may have been resampled, if its rate is not known', async () => {
    const tone = new Int16Array(32000).map((_, i) => 32000 * Math.sin(i / 20));
    await drop('long.wav', rf64(tone, { rate: 32000 }));
    assert.match(await visibleText(), /Perhaps resampled/);
    assert.match(await textOf('#input-caption'), /1\.000 s, 48,000 Hz/);
  });

  test('times all channels of a sound', async () => {
    // A clock that counts the arrays that are copied into the module, or out of it.
    await page.evaluate(() => {
      const typedArray = Object.getPrototypeOf(Int8Array.prototype);
      const { set } = typedArray;
      let ticks = 0;
      typedArray.set = function (...args) {
        ticks += 100;
        set.apply(this, args);
      };
      performance.now = () => ticks;
    });
    const timeOf = async (channels) => {
      await drop(`${channels}.wav`, wav(new Int16Array(6400 * channels), { channels }));
      await waitForText('#time', 'a call');
      return Number((await textOf('#time')).match(/([\d.]+) ms/)[1]);
    };
    assert.equal(await timeOf(3), 3 * (await timeOf(1)));
  });

  test('keeps floats beyond full scale in their own lane', async () => {
    // On the left, a tone of ±2, one of ±4, and an infinity. On the right, silence.
    const samples = new Float32Array(12800).map(
      (_, i) => [1, 0, -1, 0][i % 4] * (i < 6400 ? 2 : 4),
    );
    samples[12000] = -Infinity;
    await drop('loud.wav', wav(samples, { channels: 2 }));
    await set({ zoom: 0 });
    const rows = (from, to) => [...Array(to).keys()].slice(from);
    assert.deepEqual(await inkedRows(100), [...rows(49, 151), 299, 300]);
    for (const x of [500, 600]) assert.deepEqual(await inkedRows(x), [...rows(0, 200), 299, 300]);
    assert.match(await textOf('#input-caption'), /drawn to ±4$/);
  });

  test('keeps a sound that is still being decoded when Waveform is chosen', async () => {
    await page.evaluate(() => {
      const { decodeAudioData } = BaseAudioContext.prototype;
      BaseAudioContext.prototype.decodeAudioData = function (bytes) {
        document.querySelector('[value=envelope]').click();
        return decodeAudioData.call(this, bytes);
      };
    });
    await drop('slow.wav', wav(new Int16Array(4410)));
    assert.equal(await textOf('#input-caption'), 'slow.wav, 0.100 s, 44,100 Hz, mono');
  });

  test('draws a dropped sound, and zooms', async () => {
    // Silence, then a tone at half of full scale.
    const samples = new Int16Array(12800).map((_, i) => (i < 6400 ? 0 : i % 2 ? 16384 : -16384));
    await drop('tone.wav', wav(samples));
    const heights = async () => [(await inkedRows(100)).length, (await inkedRows(500)).length];
    await set({ zoom: 0 });
    assert.deepEqual(await heights(), [2, 202]);
    await set({ zoom: 1, position: 100 });
    assert.deepEqual(await heights(), [202, 202]);
    assert.match(await textOf('#code'), /subarray\(6400, 12800\)/);

    await drop('small.png', SMALL);
    assert.match(await textOf('#code'), /maxPool/);
  });

  test('charts a million points, with every spike and every gap', async () => {
    const { times, values, seconds } = sampleSeries();
    assert.equal(values.length, 1_000_000);
    const highest = Array(640).fill(NaN);
    for (const [i, value] of values.entries()) {
      const x = Math.floor((times[i] * 640) / seconds);
      if (value > highest[x] || Number.isNaN(highest[x])) highest[x] = value;
    }
    assert.ok(highest.includes(NaN));

    await set({ operator: 'chart', chartZoom: 0 });
    assert.deepEqual([...(await runShownCode({ times, values })).max.data], highest);
    const { data } = await pixelsOf('#output');
    const alphaAt = (x, y) => data[4 * (y * 640 + x) + 3];
    for (const [x, top] of highest.entries()) {
      const rows = Number.isNaN(top) ? [...Array(400).keys()] : [Math.floor(200 * (1 - top))];
      assert.equal(
        rows.some((y) => alphaAt(x, y) > 127),
        !Number.isNaN(top),
        `column ${x}`,
      );
    }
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

  test('races the three modules and JavaScript', async () => {
    const heats = await race();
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
    for (const [plain, scalar, ...others] of await race()) {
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
