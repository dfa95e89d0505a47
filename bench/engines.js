// Gets the suite running in Node or in a browser.
/** @import { Settings } from './types.js' */
/** @import { Library } from './web/entrants/poolpack.js' */
import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

import { root } from '../scripts/lib/paths.mjs';
import { capture, ToolError } from '../scripts/lib/programs.mjs';
import { progress } from './common.js';
import manifest from './package.json' with { type: 'json' };
import { PEERS } from './web/sets.js';
import { runSuite } from './web/suite.js';

/** @typedef {{ dist: string, baseline: string | undefined }} Folders */
/** @typedef {Awaited<ReturnType<typeof runSuite>> & { version: string }} Outcome */

const importFile = (/** @type {string[]} */ ...path) => import(pathToFileURL(join(...path)).href);

/** @param {string} folder */
export function builtPackage(folder) {
  if (existsSync(join(folder, 'node.js'))) return resolve(folder);
  throw new ToolError(`${folder} is not a built dist/ folder: it has no node.js.`);
}

/** @param {{ build: boolean, browser: boolean }} needs */
export async function installAndBuild({ build, browser }) {
  for (const folder of ['.', 'bench', ...(browser ? ['tests/js/tools'] : [])]) {
    // The peers change, so their folder being there is not enough.
    const needed = folder === 'bench' ? Object.keys(manifest.dependencies) : [''];
    if (needed.every((name) => existsSync(join(root, folder, 'node_modules', name)))) continue;
    progress(`Installing the packages of ${join(folder, 'package.json')}`);
    await capture('npm', ['ci', '--ignore-scripts'], { cwd: join(root, folder) });
  }
  if (!build) return;
  progress('Building the modules, which takes some minutes the first time');
  await capture(process.execPath, ['scripts/build.mjs']);
}

/** @type {(dist: string) => Promise<Library>} */
export function importLibrary(dist) {
  // Later versions, and today's Chromium and Firefox, have it on.
  if (process.version.startsWith('v20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');
  return importFile(dist, 'node.js');
}

/** @type {(settings: Settings, folders: Folders) => Promise<Outcome>} */
export async function runInNode(settings, { dist, baseline }) {
  const outcome = await runSuite(settings, {
    library: await importLibrary(dist),
    baseline: baseline ? await importLibrary(baseline) : undefined,
    importPeer: (name) => import(`./web/entrants/${name}.js`),
    progress,
    heapBytes: () => getHeapStatistics().used_heap_size,
  });
  return { ...outcome, version: `Node ${process.versions.node}` };
}

/**
 * Puts what web/page.js loads into build/bench/. Only the peers are bundled: the plain loops must
 * stay modules of their own.
 * @param {Folders} folders
 */
async function stageSite(folders) {
  const site = join(root, 'build', 'bench');
  const { build } = await import('esbuild');
  await build({
    entryPoints: Object.keys(PEERS).map((name) => join(root, 'bench/web/entrants', `${name}.js`)),
    outdir: site,
    bundle: true,
    format: 'esm',
    // The entry without WebGPU, whose module is the smallest and no slower.
    alias: { 'onnxruntime-web': 'onnxruntime-web/wasm' },
    external: ['node:*'],
    absWorkingDir: join(root, 'bench'),
    logLevel: 'error',
  });
  for (const [name, folder] of Object.entries(folders)) {
    if (folder) await cp(folder, join(site, name), { recursive: true });
  }
}

/** @type {(name: string, settings: Settings, folders: Folders) => Promise<Outcome>} */
export async function runInBrowser(name, settings, folders) {
  const { browsers, launch } = await importFile(root, 'tests/js/support/browsers.mjs');
  const { serve } = await importFile(root, 'tests/js/support/server.mjs');
  const { isolate } = await importFile(root, 'tests/js/support/isolation.mjs');
  if (!browsers[name]) {
    throw new ToolError(
      `Cannot find ${name}. Install it, or set ${name.toUpperCase()} to its path.`,
    );
  }
  await stageSite(folders);

  const browser = await launch(name);
  // An isolated page gets threads, and a clock that is tens of times finer.
  const server = await serve(root, isolate);
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/bench/web/page.html`);
    await page.exposeFunction('progress', progress);
    // A run outlasts the time that one call to the browser may take, so the page calls back.
    /** @type {Omit<Outcome, 'version'>} */
    const outcome = await new Promise((resolve, reject) => {
      page.on('pageerror', reject).on('error', reject);
      page
        .exposeFunction('finish', resolve)
        .then(() => page.evaluate(`void start(${JSON.stringify(settings)}, ${!!folders.baseline})`))
        .catch(reject);
    });
    return { ...outcome, version: await browser.version() };
  } finally {
    await browser.close();
    server.close();
  }
}
