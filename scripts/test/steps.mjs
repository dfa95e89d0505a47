// Everything that `npm test` can run, in the order in which it starts. docs/testing.md says why.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../lib/paths.mjs';
import { capture } from '../lib/programs.mjs';
import { buildPreset, cmakeTools, zigPresets } from '../toolchain/cmake.mjs';
import { withWheel } from '../toolchain/python.mjs';
import {
  buildPackage,
  buildsFinished,
  buildTests,
  installTools,
  relaxedSimdFlags,
  wasmPresets,
} from './builds.mjs';

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string[]} needs The programs without which it is skipped.
 * @property {boolean} [byDefault] Whether it runs without `--all`.
 * @property {() => Promise<string | void>} run Rejects on failure, and may give a note.
 */

/**
 * Runs the GoogleTest suite and the tests in C, under the preset's emulator if it has one.
 * @param {string} preset
 */
async function runSuite(preset) {
  const folder = await buildTests(preset);
  const { ctest } = await cmakeTools();
  const output = await capture(ctest, ['--test-dir', folder, '--verbose', '--no-tests=error'], {
    env: { GTEST_COLOR: 'no' },
  });
  const counts = output.match(/(?<=PASSED +\] )\d+/g) ?? [];
  const backends = new Set(output.match(/(?<=OK \] \S*Microkernel\.Fill\/)\S+/g));
  const passed = `${counts.reduce((sum, count) => sum + Number(count), 0)} tests`;
  return backends.size > 0 ? `${passed} on ${[...backends].join(', ')}` : passed;
}

/**
 * Runs a folder's *.test.mjs with Node's test runner.
 * @param {string} folder
 */
async function runNodeTests(folder) {
  const files = readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.test.mjs'))
    .map((name) => join(folder, name));
  // One file at a time, since some need 3 GB.
  const flags = [...relaxedSimdFlags, '--test', '--test-concurrency=1', '--test-reporter=spec'];
  const output = await capture(process.execPath, [...flags, ...files]);
  const skipped = new Set(output.match(/(?<=# ).* is missing/g));
  const passed = `${output.match(/pass (\d+)/)?.[1]} tests`;
  return skipped.size > 0 ? `${passed}; skipped some: ${[...skipped].join(', ')}` : passed;
}

/**
 * @param {string} preset
 * @param {string[]} needs
 * @returns {Step}
 */
const suite = (preset, needs) => ({ name: preset, needs, run: () => runSuite(preset) });

/**
 * For platforms that add no backend. The matrix runs what this builds.
 * @param {string} preset
 * @param {string[]} needs
 * @returns {Step}
 */
const corpus = (preset, needs) => ({
  name: preset,
  needs,
  async run() {
    await buildTests(preset, ['poolpack_corpus']);
    return 'built for the matrix';
  },
});

/**
 * For platforms whose programs cannot run here.
 * @param {string} preset
 * @returns {Step}
 */
const compiled = (preset) => ({
  name: preset,
  needs: [],
  async run() {
    await buildPreset(preset);
    return 'compiled, not run';
  },
});

/** @type {Step[]} */
export const steps = [
  { ...suite('native', ['c++']), byDefault: true },
  {
    name: 'js',
    needs: [],
    byDefault: true,
    async run() {
      await buildPackage();
      return runNodeTests('tests/js');
    },
  },
  { ...suite('aarch64', ['aarch64-linux-gnu-g++', 'qemu-aarch64']), byDefault: true },
  ...wasmPresets.map((preset) => ({ ...suite(preset, []), byDefault: true })),
  suite('armv7', ['arm-linux-gnueabihf-g++', 'qemu-arm']),
  {
    name: 'asan',
    needs: ['clang++-22'],
    async run() {
      const note = await runSuite('asan');
      const fuzzer = join(await buildTests('asan'), 'tests/native/poolpack_fuzz');
      // With length control, a short run would never get past inputs of a few bytes.
      const flags = ['-len_control=0', '-max_len=128', '-artifact_prefix=build/asan/'];
      // The fuzzer favours cases that reach much code, and those can be slow.
      const limits = ['-runs=12000', '-max_total_time=900'];
      const output = await capture(fuzzer, ['-seed=1', ...limits, ...flags]);
      return `${note}; ${output.match(/Done (\d+) runs/)?.[1]} fuzz cases`;
    },
  },
  suite('tsan', ['clang++-22']),
  {
    name: 'debug',
    needs: ['c++', 'nm', 'readelf'],
    async run() {
      await buildTests('debug', ['poolpack_corpus']);
      return `${await runNodeTests('tests/native')}; built for the matrix`;
    },
  },
  corpus('riscv64', ['riscv64-linux-gnu-g++']),
  corpus('x86-32', ['i686-linux-gnu-g++']),
  corpus('windows', ['x86_64-w64-mingw32-g++-posix']),
  ...zigPresets.map(compiled),
  {
    name: 'matrix',
    needs: [],
    async run() {
      await buildPackage();
      await buildTests('native');
      await buildsFinished();
      console.log(await capture('npm', ['run', '--silent', 'matrix']));
    },
  },
  {
    name: 'python',
    needs: ['c++'],
    async run() {
      await buildPackage();
      // It has the corpus, and leaves the same objects in a compiler cache.
      await buildTests('native');
      const output = await withWheel((python, cwd) =>
        capture(python, ['-B', '-m', 'pytest', '--quiet', join(root, 'tests/python')], { cwd }),
      );
      return `${output.match(/(\d+) passed/)?.[1]} tests`;
    },
  },
  {
    name: 'install',
    needs: ['g++', 'clang++-22', 'pkg-config', 'nm', 'readelf'],
    async run() {
      await buildPackage();
      await buildsFinished();
      return runNodeTests('tests/install');
    },
  },
  {
    name: 'git-install',
    needs: ['git'],
    async run() {
      await buildPackage();
      return runNodeTests('tests/js/ci');
    },
  },
  // Last, since it divides finely enough to keep every core busy until the end.
  {
    name: 'lint',
    needs: ['git', 'clang-format-22', 'clang-tidy-22'],
    async run() {
      await installTools();
      const output = await capture(process.execPath, ['scripts/lint.mjs']);
      return output.match(/^Skipped [^:]+/gm)?.join(', ');
    },
  },
];
