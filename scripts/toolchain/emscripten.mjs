import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { once } from '../lib/once.mjs';
import { toolCache } from '../lib/paths.mjs';
import { findProgram, run, ToolError } from '../lib/programs.mjs';
import { condaPackage } from './conda.mjs';

// Pinned, because web/ adapts the JavaScript that this version generates.
const version = '4.0.9';

/**
 * @typedef {object} Emscripten
 * @property {string} folder Holds emcc.
 * @property {string} [binaryen] Holds bin/wasm-opt, where that is apart from Emscripten.
 * @property {NodeJS.ProcessEnv} env The variables that emcc needs.
 */

/** @param {string} folder */
function holdsPinnedVersion(folder) {
  const file = join(folder, 'emscripten-version.txt');
  return existsSync(file) && readFileSync(file, 'utf8').match(/[\d.]+/)?.[0] === version;
}

/** @param {string} emsdk */
const folderInEmsdk = (emsdk) => join(emsdk, 'upstream', 'emscripten');

const cachedEmsdk = join(toolCache, `emsdk-${version}`);

/** @returns {Emscripten | undefined} */
function installed() {
  const emcc = findProgram('emcc');
  const folder = [
    process.env.EMSDK && folderInEmsdk(process.env.EMSDK),
    emcc && dirname(realpathSync(emcc)),
    // Activation writes this file last.
    existsSync(join(cachedEmsdk, '.emscripten')) && folderInEmsdk(cachedEmsdk),
  ].find((candidate) => candidate && holdsPinnedVersion(candidate));
  return folder ? { folder, env: {} } : undefined;
}

/** @returns {Promise<Emscripten | undefined>} */
async function fromConda() {
  const prefix = await condaPackage('emscripten', version);
  // The Binaryen that the package pins is too old to link at -O3.
  const binaryen = prefix && (await condaPackage('binaryen', '121'));
  if (!prefix || !binaryen) return undefined;
  return {
    folder: join(prefix, 'lib', `emscripten-${version}`),
    binaryen,
    env: { EMSDK_PYTHON: join(prefix, 'bin', 'python3'), EM_BINARYEN_ROOT: binaryen },
  };
}

/** @returns {Promise<Emscripten>} */
async function fromEmsdk() {
  if (!findProgram('git') || !findProgram('python3')) {
    throw new ToolError(
      `Emscripten ${version} is missing. Install micromamba, or git and python3, and run this again.`,
    );
  }
  console.error(`Installing Emscripten ${version} with emsdk into ${cachedEmsdk}, once.`);
  if (!existsSync(cachedEmsdk)) {
    const repository = 'https://github.com/emscripten-core/emsdk.git';
    await run('git', ['clone', '--depth', '1', repository, cachedEmsdk]);
  }
  for (const step of ['install', 'activate']) {
    await run(join(cachedEmsdk, 'emsdk'), [step, version]);
  }
  return { folder: folderInEmsdk(cachedEmsdk), env: {} };
}

/** Finds Emscripten, or installs it in the tool cache. */
export const emscripten = once(async () => installed() ?? (await fromConda()) ?? fromEmsdk());
