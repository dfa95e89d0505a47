// examples/node, as `npm start` runs it.
import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { PNG } from 'pngjs';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';

const cwd = await mkdtemp(join(tmpdir(), 'poolpack-'));
after(() => rm(cwd, { recursive: true }));

const runExample = (...args) =>
  capture(process.execPath, [join(root, 'examples/node/main.mjs'), ...args], { cwd });
const readResult = async (name) => PNG.sync.read(await readFile(join(cwd, 'out', `${name}.png`)));
const redsOf = async (name) => [...(await readResult(name)).data.filter((_, i) => i % 4 === 0)];

test('pools a picture that it draws', async () => {
  assert.match(await runExample(), /simd module, (x86|arm) host/);
  const [drawn, pooled] = [await readResult('drawn'), await readResult('argmax-pool')];
  assert.deepEqual([pooled.width * 2, pooled.height * 2], [drawn.width, drawn.height]);
});

test('pools a grey PNG of odd width', async () => {
  const grey = { width: 3, height: 2, data: Buffer.of(1, 8, 3, 4, 5, 6) };
  const file = PNG.sync.write(grey, { colorType: 0, inputColorType: 0, inputHasAlpha: false });
  await writeFile(join(cwd, 'my photo.png'), file);
  await runExample('my photo.png');
  assert.deepEqual(await redsOf('max-pool'), [8, 8, 8, 8, 8, 8]);
  assert.deepEqual(await redsOf('argmax-pool'), [8, 6]);
  assert.deepEqual(await redsOf('unpool'), [0, 8, 0, 0, 0, 6]);
});

test('grows a shape in its own colour, whatever its transparent ground holds', async () => {
  const [shape, ground] = [
    [200, 100, 50, 255],
    [255, 255, 255, 0],
  ];
  const data = Buffer.from([shape, ...Array(5).fill(ground)].flat());
  await writeFile(join(cwd, 'logo.png'), PNG.sync.write({ width: 6, height: 1, data }));
  await runExample('logo.png');
  const clear = (pixels) => Array(4 * pixels).fill(0);
  assert.deepEqual(
    [...(await readResult('max-pool')).data],
    [...Array(4).fill(shape).flat(), ...clear(2)],
  );
  assert.deepEqual([...(await readResult('unpool')).data], [...shape, ...clear(5)]);
});

test('names a file that is missing or is no PNG', async () => {
  await writeFile(join(cwd, 'notes.png'), 'Only text');
  await assert.rejects(runExample('notes.png'), /notes\.png is not a PNG/);
  await assert.rejects(runExample('absent.png'), /Cannot read absent\.png: ENOENT/);
});
