// Runs clang-tidy on each source as the platform that it is written for, so one machine covers all.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

import { once } from '../lib/once.mjs';
import { buildFolder, root } from '../lib/paths.mjs';
import { capture, ToolError } from '../lib/programs.mjs';
import { parallelJobs } from '../toolchain/cmake.mjs';
import { emscripten } from '../toolchain/emscripten.mjs';
import { onednn } from '../toolchain/onednn.mjs';
import { opencvHeaders } from '../toolchain/opencv.mjs';
import { pythonTools } from '../toolchain/python.mjs';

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

const pythonFlags = once(async () => {
  const code =
    'import nanobind, sysconfig as s; print(nanobind.include_dir(), s.get_path("include"), sep="\\n")';
  const folders = (await capture(await pythonTools(), ['-c', code])).trim().split('\n');
  return folders.map((path) => `-isystem${path}`);
});

/** @param {string} file */
async function platformFlags(file) {
  if (file.startsWith('native/python')) return pythonFlags();
  if (/^web\/|\/wasm\.cpp$/.test(file)) return wasmFlags();
  if (file.startsWith('bench/')) return benchmarkFlags();
  if (/\/(neon|arm)\.cpp$/.test(file)) return ['--target=aarch64-linux-gnu'];
  if (/\/avx\d+\.cpp$/.test(file)) return ['-march=x86-64-v4'];
  return ['-fopenmp'];
}

/**
 * Most of clang-tidy's time goes to the standard headers, so sources are joined: those of the core,
 * and those of each other folder that the build joins.
 * @param {string[]} files
 */
function translationUnits(files) {
  const joined =
    /^(src(?=\/(configs|operators)\/)|native\/(c|python)\b|web\/bindings|tests\/native\/(harness|reference|suite))/;
  /** @type {Map<string, string[]>} */
  const units = new Map();
  for (const file of files) {
    const name = file.match(joined)?.[0] ?? file;
    units.set(name, [...(units.get(name) ?? []), file]);
  }
  return units;
}

/** Includes every family's kernels. The build makes such sources for each backend. */
const everyTable = once(async () => {
  const families = await readdir(join(root, 'src/kernels'));
  return families
    .map((family) => `kernels/${family}/table.hpp`)
    .filter((table) => existsSync(join(root, 'src', table)))
    .map((table) => `#include "${table}"\n`)
    .join('');
});

/**
 * Copies sources into one, since some checks pass over a file that is only included.
 * @param {string} path
 * @param {string[]} files
 * @param {string} ending
 * @returns {Promise<string[]>} The file and line that each line came from.
 */
async function concatenate(path, files, ending) {
  const texts = await Promise.all(files.map((file) => readFile(join(root, file), 'utf8')));
  // After an #undef, a header may be included again without a complaint.
  const parts = texts.map((text) => `${text}#undef POOLPACK_END_OF_FILE`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `${parts.join('\n')}\n${ending}`);
  return parts.flatMap((part, i) => part.split('\n').map((_, line) => `${files[i]}:${line + 1}`));
}

/**
 * @param {string} name A source, or a folder.
 * @param {string[]} files
 * @returns {Promise<string | undefined>} What clang-tidy objects to.
 */
async function check(name, files) {
  const tables = name.startsWith('src/backends/') ? await everyTable() : '';
  const single = files.length === 1 && !tables;
  const source = single ? files.join() : join(buildFolder('lint'), name, 'joined.cpp');
  const origins = single ? [] : await concatenate(source, files, tables);
  const standard = name.endsWith('.c') ? '-std=c11' : '-std=c++20';
  const flags = [standard, `-iquote${name}`, ...common, ...(await platformFlags(name))];
  // A table.hpp is the whole of a generated source, so it may define functions.
  const checks = tables ? ['--checks=-misc-definitions-in-headers'] : [];
  try {
    await capture('clang-tidy-22', ['--quiet', ...checks, source, '--', ...flags]);
    return undefined;
  } catch (error) {
    if (!(error instanceof ToolError) || error.cause) throw error;
    return error.message.replace(
      /^.*joined\.cpp:(\d+)/gm,
      (place, line) => origins[line - 1] ?? place,
    );
  }
}

/** @param {string[]} files */
export async function clangTidy(files) {
  const queue = translationUnits(files).entries();
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (const [name, sources] of queue) {
      if (name === 'bench/native/onednn.cpp' && !(await onednn())) {
        console.log(`Skipped ${name}: oneDNN's headers come through micromamba or conda.`);
        continue;
      }
      if (name === 'bench/native/opencv.cpp' && !opencvHeaders()) {
        console.log(`Skipped ${name}: OpenCV's headers come with libopencv-imgproc-dev on Debian.`);
        continue;
      }
      const objections = await check(name, sources);
      if (objections === undefined) continue;
      console.error(objections);
      failed.push(name);
    }
  };
  await Promise.all(Array.from({ length: parallelJobs }, work));
  if (failed.length > 0) throw new ToolError(`clang-tidy objects to ${failed.join(', ')}.`);
}
