// What the steps share. Each build happens once, however many steps wait for it.
import { capture } from '../lib/programs.mjs';
import { buildPreset } from '../toolchain/cmake.mjs';
import { installPackages } from '../toolchain/packages.mjs';

export const wasmPresets = ['wasm-scalar', 'wasm-simd', 'wasm-relaxed-simd'];

/** Node before 22 has relaxed SIMD only behind a flag, which later versions refuse. */
export const relaxedSimdFlags =
  parseInt(process.versions.node) < 22 ? ['--experimental-wasm-relaxed-simd'] : [];

/** @type {Map<string, Promise<string>>} */
const started = new Map();

/**
 * @param {string} name
 * @param {() => Promise<string>} build
 */
function once(name, build) {
  const result = started.get(name) ?? build();
  started.set(name, result);
  return result;
}

/** Builds dist/, and installs the tools that test it. */
export const buildPackage = () =>
  once('package', async () => {
    await installPackages();
    await installPackages('tests/js/tools');
    return capture(process.execPath, ['scripts/build.mjs']);
  });

/**
 * @param {string} preset
 * @param {string[]} [targets]
 * @returns {Promise<string>} The build folder.
 */
export const buildTests = (preset, targets) =>
  once(preset, async () => {
    if (!wasmPresets.includes(preset)) return buildPreset(preset, { targets });
    // The suite links the very library that is in the package's module.
    await buildPackage();
    const variables = {
      POOLPACK_BUILD_TESTS: 'ON',
      CMAKE_CROSSCOMPILING_EMULATOR: [process.execPath, ...relaxedSimdFlags].join(';'),
    };
    return buildPreset(preset, { targets, variables });
  });

/** Waits until no step is building in a folder that the next one reads, whatever the outcome. */
export const buildsFinished = () => Promise.allSettled(started.values());
