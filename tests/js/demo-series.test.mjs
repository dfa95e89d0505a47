// The waveform and the chart of examples/browser, in Chromium.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { columnEdges, sampleSeries } from '../../examples/browser/series.js';
import { browsers } from './support/browsers.mjs';
import {
  drop,
  openForEachTest,
  page,
  pixelsOf,
  runShownCode,
  set,
  textOf,
  visibleText,
  waitForText,
} from './support/demo.mjs';
import { greyPng, rf64, wav } from './support/media.mjs';
import { needs } from './support/needs.mjs';

test('the last column of the chart holds a point at its very end', () => {
  assert.deepEqual(columnEdges(Float64Array.of(0, 1, 2, 3, 4, 5), 0, 4, 2), [0, 2, 5]);
});

describe("the demo's series", needs(browsers.chromium, 'chromium'), () => {
  openForEachTest();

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

    await drop('small.png', greyPng([[0]]));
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
});
