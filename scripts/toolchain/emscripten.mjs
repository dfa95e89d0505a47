import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

import { once } from '../lib/once.mjs';
import { toolCache } from '../lib/paths.mjs';
import { capture, findProgram, run, ToolError } from '../lib/programs.mjs';
import { installOnce } from './cache.mjs';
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

/** Activation writes this file last. */
const hasCachedEmsdk = () => existsSync(join(cachedEmsdk, '.emscripten'));

/**
 * The right version is not enough: conda-forge's, as it comes, cannot link optimised code.
 * @param {string} folder
 */
async function canLink(folder) {
  const cwd = await mkdtemp(join(tmpdir(), 'poolpack-'));
  try {
    await writeFile(join(cwd, 'trial.c'), 'int main(void) { return 0; }\n');
    await capture(join(folder, 'emcc'), ['-Oz', 'trial.c', '-o', 'trial.js'], { cwd });
    return true;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(`${error.message}\nThe Emscripten in ${folder} does not work. Taking another.`);
    return false;
  } finally {
    await rm(cwd, { recursive: true });
  }
}

/** @returns {Promise<Emscripten | undefined>} */
async function installed() {
  const emcc = findProgram('emcc');
  for (const folder of new Set([
    process.env.EMSDK && folderInEmsdk(process.env.EMSDK),
    emcc && dirname(realpathSync(emcc)),
  ])) {
    if (folder && holdsPinnedVersion(folder) && (await canLink(folder))) return { folder, env: {} };
  }
  return hasCachedEmsdk() ? { folder: folderInEmsdk(cachedEmsdk), env: {} } : undefined;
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
  if (!findProgram('git') || !findProgram('python3', 'python')) {
    throw new ToolError(
      `Emscripten ${version} is missing. Install micromamba, or git and python3, and run this again.`,
    );
  }
  await installOnce(cachedEmsdk, hasCachedEmsdk, async () => {
    console.error(`Installing Emscripten ${version} with emsdk into ${cachedEmsdk}, once.`);
    // The tag also fixes the installer itself, and the Node and Python that it brings.
    const repository = 'https://github.com/emscripten-core/emsdk.git';
    await run('git', ['clone', '--depth', '1', '--branch', version, repository, cachedEmsdk]);
    for (const step of ['install', 'activate']) {
      await run(join(cachedEmsdk, 'emsdk'), [step, version]);
    }
  });
  return { folder: folderInEmsdk(cachedEmsdk), env: {} };
}

/** Finds Emscripten, or installs it in the tool cache. */
export const emscripten = once(
  async () => (await installed()) ?? (await fromConda()) ?? fromEmsdk(),
);
