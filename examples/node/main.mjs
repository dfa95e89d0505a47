// Max-pools a picture, then runs argmax-pool and unpool on it, and writes each result as a PNG.
// Usage: node examples/node/main.mjs [photo.png] [--out FOLDER]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { PNG } from 'pngjs';
import { load } from 'poolpack';

import { premultiply, unpremultiply } from '../browser/alpha.js';
import { drawPicture } from './picture.mjs';

/**
 * @template T
 * @param {string} failure What to tell the user if `action` throws.
 * @param {() => T} action
 */
function orExit(failure, action) {
  try {
    return action();
  } catch (error) {
    console.error(`${failure}: ${/** @type {Error} */ (error).message}`);
    process.exit(1);
  }
}

/**
 * Gives 8-bit RGBA, whatever the file's depth and colour type.
 * @param {string} path
 */
function readPng(path) {
  const bytes = orExit(`Cannot read ${path}`, () => readFileSync(path));
  return orExit(`${path} is not a PNG, or is damaged. The decoder says`, () =>
    PNG.sync.read(bytes),
  );
}

/**
 * Prints the median time of a call, and returns its result.
 * @template T
 * @param {string} label
 * @param {() => T} call
 */
function timed(label, call) {
  const result = call();
  const times = Array.from({ length: 9 }, () => {
    const start = performance.now();
    call();
    return performance.now() - start;
  }).sort((a, b) => a - b);
  console.log(`  ${label.padEnd(28)}${times[4].toFixed(2).padStart(7)} ms`);
  return result;
}

const { values: flags, positionals: files } = orExit('Usage: [photo.png] [--out FOLDER]', () => {
  const options = /** @type {const} */ ({ out: { type: 'string', default: 'out' } });
  const parsed = parseArgs({ options, allowPositionals: true });
  if (parsed.positionals.length > 1) throw new Error('give one picture at a time');
  return parsed;
});
const [file] = files;
const { data, width, height } = file ? readPng(file) : drawPicture();
// A transparent pixel may hold any colour, which must not win a maximum.
const image = premultiply({ data, width, height });

const pp = await load();
console.log(`poolpack ${pp.info.version}: the ${pp.info.target} module, ${pp.info.host} host`);
for (const [config, kernel] of Object.entries(pp.info.kernels)) {
  console.log(`  ${config.padEnd(28)}${kernel}`);
}

console.log(`\n${file ?? 'A drawn picture'}, ${width}×${height} RGBA`);
const dilated = timed('maxPool 7×7', () => pp.maxPool(image, { window: [7, 7], padding: 'same' }));
const pooled = timed('argMaxPool 2×2, stride 2', () =>
  pp.argMaxPool(image, { window: [2, 2], strides: 2, padding: 'same' }),
);
const unpooled = timed('maxUnpool', () => pp.maxUnpool(pooled, { outputSize: [height, width] }));
// Unpooling has scattered the alpha channel too, which would hide most of the pixels.
for (let i = 3; i < data.length; i += 4) unpooled.data[i] = data[i];

const pictures = {
  'max-pool': dilated,
  'argmax-pool': pooled.values,
  unpool: unpooled,
  ...(!file && { drawn: image }),
};
console.log();
for (const [name, picture] of Object.entries(pictures)) {
  const path = resolve(join(flags.out, `${name}.png`));
  const png = new PNG({ width: picture.width, height: picture.height });
  png.data.set(picture.data);
  unpremultiply(png);
  orExit(`Cannot write ${path}`, () => {
    mkdirSync(flags.out, { recursive: true });
    writeFileSync(path, PNG.sync.write(png));
  });
  console.log(`Wrote ${path}`);
}
