import assert from 'node:assert/strict';
import { mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import { buildPreset, cmakeTools } from '../../scripts/toolchain/cmake.mjs';

export const { cmake, generator } = await cmakeTools();

const scratch = await mkdtemp(join(tmpdir(), 'poolpack-'));
after(() => rm(scratch, { recursive: true }));

export const newFolder = () => mkdtemp(join(scratch, 'project-'));

/** Installs a preset's library, then moves it, since nothing may remember the prefix. */
export async function install(preset) {
  const build = await buildPreset(preset, { targets: ['poolpack'] });
  const folder = await newFolder();
  await capture(cmake, ['--install', build, '--prefix', join(folder, 'first')]);
  await rename(join(folder, 'first'), join(folder, 'moved'));
  return join(folder, 'moved');
}

/** Builds a CMake project of the checkout, and returns its build folder. */
export async function buildProject(source, variables) {
  const folder = await newFolder();
  const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
  await capture(cmake, ['-S', source, '-B', folder, ...generator, ...definitions]);
  await capture(cmake, ['--build', folder, '--parallel', String(availableParallelism())]);
  return folder;
}

/** Compiles one C or C++ file with the flags that pkg-config gives, and returns the program. */
export async function compileWithPkgConfig(prefix, source, ...extraFlags) {
  const env = { PKG_CONFIG_PATH: join(prefix, 'lib', 'pkgconfig') };
  const flags = await capture('pkg-config', ['--cflags', '--libs', 'poolpack'], { env });
  const program = join(await newFolder(), 'program');
  const [compiler, standard] = source.endsWith('.c') ? ['gcc', 'c99'] : ['g++', 'c++20'];
  await capture(compiler, [
    ...[`-std=${standard}`, '-Wpedantic', '-Wall', '-Wextra', '-Werror', source, '-o', program],
    ...flags.trim().split(' '),
    `-Wl,-rpath,${join(prefix, 'lib')}`,
    ...extraFlags,
  ]);
  return program;
}

export async function assertExampleRuns(program, args = []) {
  assert.match(await capture(program, args), /^max_pool: 5 8 9 3\nrmax: 9, by \S+\n$/);
}

export async function assertThreadsRun(folder) {
  assert.equal(await capture(join(folder, 'threads'), []), '7\n');
}

/** The functions of both APIs, sorted. A name may join them, but none may leave. */
export const publicNames = (await readFile(new URL('exports.txt', import.meta.url), 'utf8'))
  .trim()
  .split('\n');

/** A shared library must export those functions, which the headers mark, and nothing else. */
export async function assertExportsOnlyTheApi(library) {
  const headers = join(root, 'src', 'include', 'poolpack');
  const declared = new Set();
  const names = await readdir(headers, { recursive: true });
  for (const name of names.filter((path) => /\.h(pp)?$/.test(path))) {
    const text = await readFile(join(headers, name), 'utf8');
    for (const [, marked] of text.matchAll(/^ *POOLPACK_API [^(]*?([\w~=]+)\(/gm)) {
      declared.add(marked);
    }
  }
  const symbols = await capture('nm', ['--dynamic', '--defined-only', '--demangle', library]);
  const exported = symbols
    .trim()
    .split('\n')
    .map(
      (line) =>
        line.match(/^\w+ T (?:poolpack::(?:OwnedResult::)?|(?=poolpack_))([\w~=]+)(?:\(|$)/)?.[1] ??
        line,
    );
  assert.deepEqual([...new Set(exported)].sort(), publicNames);
  assert.deepEqual([...declared].sort(), publicNames);
}
