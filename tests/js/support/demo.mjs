// Drives examples/browser in Chromium, as `npm run demo` serves it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach } from 'node:test';

import { PNG } from 'pngjs';
import { load } from 'poolpack';

import { root } from '../../../scripts/lib/paths.mjs';
import { launch } from './browsers.mjs';

export const DEMO = [join(root, 'scripts/demo.mjs'), '--no-build'];

/** Puppeteer's `Page`. */
export let page;

/**
 * Opens the page through a proxy. `faults` maps a path to a function that answers for it, given the
 * response and the file's bytes.
 */
export async function openWithFaults(t, faults) {
  const demo = page.url();
  const proxy = createServer(async (request, response) => {
    const file = await fetch(new URL(request.url, demo));
    const bytes = Buffer.from(await file.arrayBuffer());
    response.writeHead(file.status, { 'content-type': file.headers.get('content-type') });
    if (request.url in faults) faults[request.url](response, bytes);
    else response.end(bytes);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    proxy.closeAllConnections();
    proxy.close();
  });
  await page.goto(`http://127.0.0.1:${proxy.address().port}/`);
  await waitForText('#code', 'maxPool');
}

/** Gives each test of a suite a fresh page, and fails it if the page throws. */
export function openForEachTest() {
  let server, url, browser, errors;

  before(async () => {
    server = spawn(process.execPath, [...DEMO, '--port', '0'], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [printed] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    url = String(printed).match(/http:\S+/)?.[0];
    assert.ok(url, 'The script printed no URL.');
    browser = await launch('chromium', {
      args: ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'],
    });
    page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => errors.push(error));
  });
  after(async () => {
    server.kill();
    await browser?.close();
  });
  beforeEach(async () => {
    errors = [];
    await page.setViewport({ width: 1200, height: 900 });
    await page.goto(url);
    await waitForText('#code', 'maxPool');
  });
  afterEach(() => assert.deepEqual(errors, []));
}

export const textOf = (selector) => page.$eval(selector, (found) => found.textContent);

/** Without the text that is hidden, or only in a tooltip. */
export const visibleText = () => page.evaluate(() => document.body.innerText);

export const waitForText = (selector, text) =>
  page.waitForFunction(
    (selector, text) => document.querySelector(selector).textContent.includes(text),
    { polling: 20 },
    selector,
    text,
  );

export async function pixelsOf(selector) {
  const dataUrl = await page.$eval(selector, (canvas) => canvas.toDataURL());
  const { data, width, height } = PNG.sync.read(Buffer.from(dataUrl.split(',')[1], 'base64'));
  return { data, width, height };
}

export const redsOf = async (selector) => [
  ...(await pixelsOf(selector)).data.filter((_, i) => i % 4 === 0),
];

export const set = (settings) =>
  page.$eval(
    '#controls',
    (form, settings) => {
      for (const [name, value] of Object.entries(settings)) form[name].value = value;
      form.dispatchEvent(new Event('input'));
    },
    settings,
  );

export async function drop(name, bytes, answersIn = '#input-caption') {
  await page.evaluate(
    (name, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    name,
    [...bytes],
  );
  await waitForText(answersIn, name);
}

export async function race() {
  await page.focus('#race');
  await page.keyboard.press('Enter');
  await waitForText('#race-status', 'Longer is faster');
  return page.$$eval('#results > div', (heats) =>
    heats.map((heat) =>
      [...heat.querySelectorAll('.lane')].map((lane) => ({
        name: lane.firstChild.textContent,
        outcome: lane.lastChild.textContent,
        bar: parseFloat(lane.style.getPropertyValue('--share')) || 0,
      })),
    ),
  );
}

/** Runs the code shown on these inputs, without the lines that would fetch them. */
export async function runShownCode(inputs) {
  const scope = { pp: await load(), ...inputs };
  const code = `${await textOf('#call')} return result;`;
  return new Function(...Object.keys(scope), code)(...Object.values(scope));
}

/**
 * Runs all of the code shown, as a module in a frame that has only poolpack and one file. Gives the
 * `data` of `pick(result)`.
 */
export async function runCopiedCode(file, pick = (result) => result) {
  return page.evaluate(
    async (code, poolpack, file) => {
      const frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
      const urlOf = (text) => URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
      const map = frame.document.createElement('script');
      map.type = 'importmap';
      map.text = JSON.stringify({ imports: { poolpack: urlOf(poolpack) } });
      frame.document.head.append(map);
      frame.fetch = async () => new frame.Response(Uint8Array.from(file));
      return [...(await frame.eval(`import('${urlOf(code)}')`)).default.data];
    },
    `${await textOf('#code')}\nexport default (${pick})(result);`,
    await readFile(join(root, 'dist/inline.js'), 'utf8'),
    [...file],
  );
}
