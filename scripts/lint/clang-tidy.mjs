// Runs clang-tidy on each source as the platform that it is written for, so one machine covers all.
import { join } from 'node:path';

import { once } from '../lib/once.mjs';
import { capture, ToolError } from '../lib/programs.mjs';
import { parallelJobs } from '../toolchain/cmake.mjs';
import { emscripten } from '../toolchain/emscripten.mjs';
import { onednn } from '../toolchain/onednn.mjs';
import { opencvHeaders } from '../toolchain/opencv.mjs';

const common = [
  '-Isrc',
  '-Isrc/include',
  '-Itests/native',
  '-DPOOLPACK_VERSION=""',
  '-DPOOLPACK_SETS=scalar',
  '-idirafter/usr/src/googletest/googletest/include',
];

const wasmFlags = once(async () => {
  const { folder, env } = await emscripten();
  // Asking for the flags also unpacks the headers.
  const flags = await capture(join(folder, 'em++'), ['--cflags', '-Wno-version-check'], { env });
  const sysroot = flags.match(/--sysroot=\S+/)?.[0] ?? '';
  return [
    ...['--target=wasm32-unknown-emscripten', sysroot, '-iwithsysroot/include/compat'],
    ...['-msimd128', '-mrelaxed-simd'],
  ];
});

const benchmarkFlags = once(async () => {
  const prefix = await onednn();
  const folders = [prefix && join(prefix, 'include'), opencvHeaders()].filter(Boolean);
  return ['-fopenmp', '-DPOOLPACK_BENCH_JOBS=""', ...folders.map((path) => `-isystem${path}`)];
});

/** @param {string} file */
async function platformFlags(file) {
  if (/^web\/|\/wasm\.cpp$/.test(file)) return wasmFlags();
  if (file.startsWith('bench/')) return benchmarkFlags();
  if (/\/(neon|arm)\.cpp$/.test(file)) return ['--target=aarch64-linux-gnu'];
  if (/\/avx\d+\.cpp$/.test(file)) return ['-march=x86-64-v4'];
  return ['-fopenmp'];
}

/** @param {string[]} files */
export async function clangTidy(files) {
  const queue = files.values();
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (const file of queue) {
      if (file === 'bench/native/onednn.cpp' && !(await onednn())) {
        console.log(`Skipped ${file}: oneDNN's headers come through micromamba or conda.`);
        continue;
      }
      if (file === 'bench/native/opencv.cpp' && !opencvHeaders()) {
        console.log(`Skipped ${file}: OpenCV's headers come with libopencv-imgproc-dev on Debian.`);
        continue;
      }
      const standard = file.endsWith('.c') ? '-std=c11' : '-std=c++20';
      const flags = [standard, ...common, ...(await platformFlags(file))];
      await capture('clang-tidy-19', ['--quiet', file, '--', ...flags]).catch((error) => {
        if (error.cause) throw error;
        console.error(error.message);
        failed.push(file);
      });
    }
  };
  await Promise.all(Array.from({ length: parallelJobs }, work));
  if (failed.length > 0) throw new ToolError(`clang-tidy objects to ${failed.length} files.`);
}
