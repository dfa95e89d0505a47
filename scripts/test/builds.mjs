// What the steps share. Each build happens once, however many steps wait for it.
import { once } from '../lib/once.mjs';
import { capture } from '../lib/programs.mjs';
import { buildPreset } from '../toolchain/cmake.mjs';
import { installPackages } from '../toolchain/packages.mjs';

export const wasmPresets = ['wasm-scalar', 'wasm-simd', 'wasm-relaxed-simd'];

/** Node before 22 has relaxed SIMD only behind a flag. */
export const relaxedSimdFlags =
  parseInt(process.versions.node) < 22 ? ['--experimental-wasm-relaxed-simd'] : [];

export const installTools = once(async () => {
  await installPackages();
  await installPackages('tests/js/tools');
});

/** Builds dist/, and installs the tools that test it. */
export const buildPackage = once(async () => {
  await installTools();
  await capture(process.execPath, ['scripts/build.mjs']);
});

/**
 * @param {string} preset
 * @param {string[]} [targets]
 */
async function build(preset, targets) {
  if (!wasmPresets.includes(preset)) return buildPreset(preset, { targets });
  // The suite links the very library that is in the package's module.
  await buildPackage();
  // In turn, so that a compiler cache already holds what these builds share.
  const earlier = wasmPresets.slice(0, wasmPresets.indexOf(preset));
  await Promise.allSettled(earlier.flatMap((name) => started.get(name) ?? []));
  const variables = {
    POOLPACK_BUILD_TESTS: 'ON',
    CMAKE_CROSSCOMPILING_EMULATOR: [process.execPath, ...relaxedSimdFlags].join(';'),
  };
  return buildPreset(preset, { targets, variables });
}

/** @type {Map<string, Promise<string>>} */
const started = new Map();

/**
 * @param {string} preset
 * @param {string[]} [targets]
 * @returns {Promise<string>} The build folder.
 */
export function buildTests(preset, targets) {
  const folder = started.get(preset) ?? build(preset, targets);
  started.set(preset, folder);
  return folder;
}

/** Waits until no step is building in a folder that the next one reads, whatever the outcome. */
export const buildsFinished = () => Promise.allSettled(started.values());
