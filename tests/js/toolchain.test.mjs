// scripts/toolchain, each time with an empty tool cache and with only stand-ins on PATH.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';

import { capture } from '../../scripts/lib/programs.mjs';

let home;
beforeEach(async () => (home = await realpath(await mkdtemp(join(tmpdir(), 'poolpack-')))));
afterEach(() => rm(home, { recursive: true }));

async function write(path, text) {
  await mkdir(dirname(join(home, path)), { recursive: true });
  await writeFile(join(home, path), text, { mode: 0o755 });
}

/** A shell script on PATH, which also logs its call. */
const standIn = (name, body = '') =>
  write(`bin/${name}`, `#!/bin/sh\nPATH=/usr/bin:/bin\necho ${name} "$@" >>${home}/log\n${body}\n`);

const calls = () => readFileSync(join(home, 'log'), 'utf8').trim().split('\n');

/** Gives the value of an expression over the exports of a script, in a process of its own. */
async function evaluate(script, expression, { platform = process.platform, ...variables } = {}) {
  const code = `
    Object.defineProperty(process, 'platform', { value: '${platform}' });
    Object.assign(globalThis, await import('./scripts/${script}'));
    console.log('\\n' + JSON.stringify((await ${expression}) ?? null));`;
  const env = { PATH: join(home, 'bin'), XDG_CACHE_HOME: home, EMSDK: '', ...variables };
  const output = await capture(process.execPath, ['--input-type=module', '--eval', code], { env });
  return JSON.parse(output.match(/^(?:[{["].*|null|true|false)$/m)[0]);
}

/** Like the real one, it starts with an empty history. `meanwhile` runs before it has finished. */
const condaClient = (meanwhile = '') =>
  standIn(
    'micromamba',
    `mkdir -p "$4/conda-meta"; touch "$4/conda-meta/history"; ${meanwhile}
     touch "$4/tool"; echo done >"$4/conda-meta/history"`,
  );

const installsWhole = () =>
  evaluate(
    'toolchain/conda.mjs',
    "condaPackage('tool', '1').then(async (at) => (await import('fs')).existsSync(at + '/tool'))",
  );

test('builds that start together install a tool once, and each finds it whole', async () => {
  await condaClient('sleep 1');
  assert.deepEqual(await Promise.all([1, 2, 3].map(installsWhole)), [true, true, true]);
  assert.equal(calls().length, 1);
  assert.deepEqual(readdirSync(join(home, 'poolpack')), ['tool-1']);
});

test('an install that was killed is done again', async () => {
  await condaClient('touch "$4/remains"; kill -9 $PPID; exit');
  await assert.rejects(installsWhole(), /SIGKILL/);
  await condaClient();
  assert.equal(await installsWhole(), true);
  assert.ok(!existsSync(join(home, 'poolpack/tool-1/remains')));
});

for (const [outcome, emcc, folder] of [
  ['links is used', 'exit 0', 'bin'],
  ['cannot link is passed over', 'exit 1', 'poolpack/emscripten-4.0.9/lib/emscripten-4.0.9'],
]) {
  test(`an Emscripten on PATH that ${outcome}`, async () => {
    await write('bin/emscripten-version.txt', '"4.0.9"');
    await standIn('emcc', emcc);
    await condaClient();
    const found = await evaluate('toolchain/emscripten.mjs', 'emscripten()');
    assert.equal(found.folder, join(home, folder));
  });
}

test('with no conda client, emsdk is cloned at its tag', async () => {
  await standIn('python3');
  await standIn('emsdk');
  await standIn('git', `for to; do :; done; mkdir -p "$to"; cp ${home}/bin/emsdk "$to"`);
  await evaluate('toolchain/emscripten.mjs', 'emscripten()');
  const [clone, ...steps] = calls();
  assert.match(clone, /^git clone .*--branch 4\.0\.9 /);
  assert.deepEqual(steps, ['emsdk install 4.0.9', 'emsdk activate 4.0.9']);
});

test('a folder is not a program', async () => {
  await write('bin/cmake/README', '');
  assert.equal(await evaluate('lib/programs.mjs', "findProgram('cmake')"), null);
});

test('on Windows, programs have extensions, and batch files get their arguments as text', async () => {
  for (const name of ['cmake.exe', 'npm', 'npm.cmd', 'cmd.exe']) await standIn(name);
  const windows = {
    platform: 'win32',
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    ComSpec: join(home, 'bin/cmd.exe'),
  };
  const onWindows = (expression) => evaluate('lib/programs.mjs', expression, windows);

  assert.deepEqual(
    await onWindows("['cmake', 'cmake.exe', 'npm'].map((name) => findProgram(name))"),
    ['cmake.exe', 'cmake.exe', 'npm.cmd'].map((name) => join(home, 'bin', name)),
  );
  await onWindows("run('npm', ['a & b'])");
  assert.deepEqual(calls(), [`cmd.exe /d /v:off /s /c ""${home}/bin/npm.cmd" "a & b""`]);
  await assert.rejects(onWindows("run('npm', ['%PATH%'])"), /Cannot pass %PATH%/);
});
