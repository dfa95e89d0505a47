import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { detectTarget, load, loadSync } from 'poolpack';
import * as inline from 'poolpack/inline';

import { compute } from './fixtures/compute.js';
import { computed } from './support/project.mjs';
import { serve } from './support/server.mjs';
import { needsRelaxed, onEveryVariant } from './support/variants.mjs';

const require = createRequire(import.meta.url);
const pathOf = (target) => require.resolve(`poolpack/wasm/${target}.wasm`);
const bytesOf = (target) => readFileSync(pathOf(target));

/** Serves the modules for the length of one test. */
async function serveModules(t, intercept) {
  const server = await serve(dirname(pathOf('simd')), intercept);
  t.after(server.close);
  return server;
}

/** Swaps byte sequences, given in hexadecimal, throughout a module. */
function patched(target, swaps) {
  const binary = (hex) => Buffer.from(hex, 'hex').toString('latin1');
  let text = bytesOf(target).toString('latin1');
  for (const [from, to] of swaps) text = text.replaceAll(binary(from), binary(to));
  return Buffer.from(text, 'latin1');
}

/** Makes the engine seem to lack the instructions that start with these bytes. */
function withoutOpcodes(t, hex) {
  const { validate } = WebAssembly;
  t.mock.method(
    WebAssembly,
    'validate',
    (x) => !Buffer.from(x).includes(hex, 'hex') && validate(x),
  );
}

onEveryVariant((pp) => {
  test('info names the version and a kernel for each config', () => {
    assert.equal(pp.info.version, require('poolpack/package.json').version);
    assert.deepEqual(Object.keys(pp.info.kernels), [
      'maxpool.float32',
      'maxpool.uint8',
      'argmaxpool.float32',
      'unpool',
      'rmax.float32',
      'rmax.float16',
      'rmax.uint8',
      'fill',
    ]);
    for (const [config, name] of Object.entries(pp.info.kernels)) {
      assert.match(name, new RegExp(`^${config.replace('.', '_')}_(x32_)?${pp.info.target}`));
    }
  });
});

test('the probe finds the host, and the option overrides it', async () => {
  assert.equal((await load()).info.host, /x64|ia32/.test(process.arch) ? 'x86' : 'arm');
  for (const host of ['x86', 'arm']) {
    const { info } = await load({ target: 'SIMD', host });
    assert.deepEqual([info.target, info.host], ['simd', host]);
    assert.match(info.kernels['rmax.float32'], new RegExp(host));
    assert.equal(loadSync({ wasm: bytesOf('simd'), host }).info.host, host);
  }
});

test('wasm may be anything that holds or locates a module', async (t) => {
  const { url } = await serveModules(t);
  const bytes = bytesOf('scalar');
  const binaries = [
    bytes,
    Uint8Array.from(bytes).buffer,
    Buffer.concat([Buffer.alloc(3), bytes]).subarray(3),
    new WebAssembly.Module(bytes),
  ];
  for (const wasm of binaries) assert.deepEqual(compute(loadSync({ wasm })), computed('scalar'));
  for (const wasm of [
    ...binaries,
    pathOf('scalar'),
    pathToFileURL(pathOf('scalar')),
    `${url}/scalar.wasm`,
    new Response(bytes),
    fetch(`${url}/scalar.wasm`),
    async () => bytes,
  ]) {
    assert.deepEqual(compute(await load({ wasm })), computed('scalar'));
  }
});

test('only the best module is fetched, and only once', async (t) => {
  const { url, requests } = await serveModules(t);
  const wasm = (target) => `${url}/${target}.wasm`;
  const instances = [
    ...(await Promise.all([load({ wasm }), load({ wasm })])),
    await load({ wasm }),
  ];
  assert.deepEqual(requests, [`/${detectTarget()}.wasm`]);
  instances[0].alloc('int8', [1]);
  assert.deepEqual(
    instances.map((pp) => pp.memory().tensors),
    [1, 0, 0],
  );
});

for (const [feature, opcodes, target] of [
  ['relaxed SIMD', 'fd8e02', 'simd'],
  ['SIMD', 'fd', 'scalar'],
]) {
  test(`an engine without ${feature} gets the ${target} module`, async (t) => {
    withoutOpcodes(t, opcodes);
    assert.equal(detectTarget(), target);
    assert.deepEqual(compute(await load()), computed(target));
    assert.deepEqual(compute(inline.loadSync()), computed(target));
    await assert.rejects(load({ target: 'relaxed-simd' }), /cannot run the target 'relaxed-simd'/);
  });
}

test('a module that fails to compile steps down', needsRelaxed(), async () => {
  const asked = [];
  const wasm = (target) => {
    asked.push(target);
    return bytesOf(target).subarray(0, target === 'scalar' ? undefined : 999);
  };
  assert.deepEqual(compute(await load({ wasm })), computed('scalar'));
  assert.deepEqual(asked, ['relaxed-simd', 'simd', 'scalar']);
});

test('a module that answers wrongly steps down, unless it is the only choice', async () => {
  // f32x4.max, pmax and relaxed_max each become the minimum.
  const swaps = [
    ['fde901', 'fde801'],
    ['fdeb01', 'fdea01'],
    ['fd8e02', 'fd8d02'],
  ];
  const wasm = (target) => (target === 'scalar' ? bytesOf(target) : patched(target, swaps));
  for (const host of ['x86', 'arm']) {
    assert.deepEqual(compute(await load({ wasm, host })), computed('scalar'));
    await assert.rejects(load({ wasm, host, target: 'simd' }), /wrong answer/);
    await assert.rejects(load({ wasm: wasm('simd'), host }), /wrong answer/);
    assert.throws(() => loadSync({ wasm: wasm('simd'), host }), /wrong answer/);
  }
});

test('a module of another target or version is refused', async () => {
  await assert.rejects(load({ target: 'simd', wasm: bytesOf('scalar') }), /'simd'.*got 'scalar'/);
  const { version } = require('poolpack/package.json');
  const hex = (text) => Buffer.from(text).toString('hex');
  const other = version.replace(/\d/g, '9');
  const wasm = patched('scalar', [[hex(version), hex(other)]]);
  await assert.rejects(load({ wasm }), new RegExp(`${other}.*${version}`));
});

test('a wrong MIME type still loads', async (t) => {
  const { url } = await serveModules(t, (_, response) => {
    response.setHeader('Content-Type', 'text/html').end(bytesOf('simd'));
  });
  assert.deepEqual(compute(await load({ wasm: url })), computed('simd'));
});

for (const [fault, status, body] of [
  ['404', 404, ''],
  ['HTML', 200, '\uFEFF\n<!doctype html><title>App</title>'],
]) {
  test(`${fault} in place of the module names the URL and the cure, and is not cached`, async (t) => {
    let broken = true;
    const { url, requests } = await serveModules(t, (_, response) => {
      if (broken) response.writeHead(status).end(body);
    });
    const wasm = (target) => `${url}/${target}.wasm`;
    await assert.rejects(load({ wasm }), new RegExp(`${wasm(detectTarget())}.*${fault}.*/inline`));
    assert.equal(requests.length, 1);
    broken = false;
    assert.equal((await load({ wasm })).info.target, detectTarget());
  });
}

test('bad options are refused', async () => {
  await assert.rejects(load({ target: 'avx' }), /RangeError: load: target .*'scalar', got 'avx'/);
  await assert.rejects(load({ targets: 'simd' }), /TypeError: .*did you mean 'target'/);
  await assert.rejects(load({ wasm: 7 }), /TypeError: load: wasm .*got 7/);
  await assert.rejects(load({ wasm: 'missing.wasm' }), /missing\.wasm.*ENOENT/);
  await assert.rejects(inline.load({ target: 'relaxed-simd' }), /RangeError: .*poolpack\/inline/);
  assert.throws(() => loadSync(), /TypeError: loadSync: wasm must be bytes/);
  assert.throws(() => loadSync({ wasm: pathOf('simd') }), /TypeError: loadSync: wasm/);
});
