// Builds the native programs, and sets the instruction set that they run with.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { buildFolder, root } from '../../scripts/lib/paths.mjs';
import { capture, ToolError } from '../../scripts/lib/programs.mjs';
import { buildPreset, cmakeTools, parallelJobs } from '../../scripts/toolchain/cmake.mjs';
import { onednn } from '../../scripts/toolchain/onednn.mjs';
import { opencv } from '../../scripts/toolchain/opencv.mjs';
import { progress } from '../common.js';

export const PRESET = 'bench-native';

/** @param {string} program */
function built(program) {
  if (existsSync(program)) return program;
  throw new ToolError(`${program} is not built. Leave out --no-build.`);
}

/** Fetches the peers that come from conda-forge, and tells CMake where they are. */
async function peerVariables() {
  const [dnnl, cv] = [await onednn(), await opencv()];
  return {
    ...(dnnl && { dnnl_DIR: join(dnnl, 'lib/cmake/dnnl') }),
    ...(cv && { OpenCV_DIR: join(cv, 'lib/cmake/opencv4') }),
  };
}

/** @type {(name: 'poolpack_bench' | 'poolpack_sweep', build: boolean) => Promise<string>} */
export async function ownProgram(name, build) {
  if (build) {
    const variables = name === 'poolpack_bench' ? await peerVariables() : {};
    progress(`Building in build/${PRESET}`);
    await buildPreset(PRESET, { variables, targets: [name] });
  }
  return built(join(buildFolder(PRESET), 'bench', 'native', name));
}

/**
 * Today's benchmark on the library of another checkout.
 * @type {(checkout: string, build: boolean) => Promise<string>}
 */
export async function baselineProgram(checkout, build) {
  if (!existsSync(join(checkout, 'src', 'include', 'poolpack'))) {
    throw new ToolError(`${checkout} is not a checkout of poolpack.`);
  }
  const folder = buildFolder('bench-baseline');
  if (build) {
    progress('Building in build/bench-baseline');
    const { cmake, generator } = await cmakeTools();
    await capture(cmake, [
      ...['-S', join(root, 'bench/native/baseline'), '-B', folder, ...generator],
      ...['-DCMAKE_BUILD_TYPE=Release', `-DPOOLPACK_CHECKOUT=${resolve(checkout)}`],
    ]);
    await capture(cmake, ['--build', folder, `-j${parallelJobs}`, '--target', 'poolpack_bench']);
  }
  return built(join(folder, 'bench', 'poolpack_bench'));
}

const AVX512 = 'AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-CNL,AVX512-CLX,AVX512-ICL';

/**
 * The peers' own switches. oneDNN goes no lower than SSE4.1, nor OpenCV than its build's baseline.
 * XNNPACK has none, so xnnpack.cpp holds it.
 * @type {Record<string, NodeJS.ProcessEnv>}
 */
const HOLDS = {
  avx2: { ONEDNN_MAX_CPU_ISA: 'AVX2', OPENCV_CPU_DISABLE: AVX512, OPENCV_IPP: 'avx2' },
  sse2: {
    ONEDNN_MAX_CPU_ISA: 'SSE41',
    OPENCV_CPU_DISABLE: `${AVX512},AVX2,FMA3,FP16,AVX,SSE4.2,SSE4.1`,
    OPENCV_IPP: 'disabled',
  },
};

/**
 * The environment that makes a backend the default, and keeps the peers within its instructions.
 * @param {string | undefined} backend
 */
export const holdTo = (backend) =>
  backend ? { POOLPACK_BACKEND: backend, ...HOLDS[backend] } : {};
