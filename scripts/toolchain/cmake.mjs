import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

import { once } from '../lib/once.mjs';
import { buildFolder, root } from '../lib/paths.mjs';
import { capture, findProgram, ToolError } from '../lib/programs.mjs';
import { condaPackage } from './conda.mjs';
import { emscripten } from './emscripten.mjs';

/** @typedef {{ cmake: string, ctest: string, generator: string[] }} CMake */

/** How many compilers to run at once. */
export const parallelJobs =
  Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();

/** @param {string} cmake */
async function isRecent(cmake) {
  const [major = 0, minor = 0] = (await capture(cmake, ['--version'])).match(/\d+/g) ?? [];
  return Number(major) * 100 + Number(minor) >= 325;
}

/**
 * @param {string} name
 * @param {string} version
 * @param {string} need
 */
async function provide(name, version, need) {
  const prefix = await condaPackage(name, version);
  if (!prefix) throw new ToolError(`Install ${need}, or micromamba, and run this again.`);
  return join(prefix, 'bin', name);
}

/** @returns {Promise<CMake>} */
async function locate() {
  let cmake = findProgram('cmake');
  if (!cmake || !(await isRecent(cmake))) {
    cmake = await provide('cmake', '3.31', 'CMake 3.25 or later');
  }
  const ninja = findProgram('ninja') ?? (await provide('ninja', '1', 'Ninja'));
  return {
    cmake,
    ctest: join(dirname(cmake), 'ctest'),
    generator: ['-GNinja', `-DCMAKE_MAKE_PROGRAM=${ninja}`],
  };
}

/** Finds CMake and Ninja, or installs them in the tool cache. */
export const cmakeTools = once(locate);

export const zigPresets = ['macos-arm64', 'macos-x86-64', 'windows-arm64'];
const zig = once(async () => findProgram('zig') ?? provide('zig', '0.15', 'Zig 0.15'));

/**
 * @typedef {object} BuildOptions
 * @property {string} [folder] Defaults to build/<preset>.
 * @property {Record<string, string>} [variables] CMake cache variables.
 * @property {string[]} [targets] Defaults to all.
 */

/**
 * Configures a preset of CMakePresets.json, with Emscripten or Zig for those that need one.
 * @param {string} preset
 * @param {BuildOptions} [options]
 */
export async function configurePreset(preset, { folder = buildFolder(preset), variables } = {}) {
  const { cmake, generator } = await cmakeTools();
  const args = ['--preset', preset, '-B', folder, ...generator];
  const sdk = preset.startsWith('wasm-') ? await emscripten() : undefined;
  if (sdk) args.push('--toolchain', join(sdk.folder, 'cmake/Modules/Platform/Emscripten.cmake'));
  if (zigPresets.includes(preset)) args.push(`-DPOOLPACK_ZIG=${await zig()}`);
  for (const [name, value] of Object.entries(variables ?? {})) args.push(`-D${name}=${value}`);
  // Where ccache is in use, this lets it serve other build folders and other clones.
  const env = { CCACHE_BASEDIR: root, ...sdk?.env };
  await capture(cmake, args, { env });
  return { folder, env };
}

/**
 * Configures and builds a preset. It is silent unless it fails.
 * @param {string} preset
 * @param {BuildOptions} [options]
 * @returns {Promise<string>} The build folder.
 */
export async function buildPreset(preset, options = {}) {
  const { cmake } = await cmakeTools();
  const { folder, env } = await configurePreset(preset, options);
  const jobs = String(parallelJobs);
  const targets = options.targets ?? ['all'];
  await capture(cmake, ['--build', folder, '--parallel', jobs, '--target', ...targets], { env });
  return folder;
}
