// Bundles web/js into one self-contained script for each host and module format.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { build } from 'esbuild';

import { root } from '../lib/paths.mjs';

/** @typedef {import('esbuild').BuildOptions} BuildOptions */

/** @type {BuildOptions} */
const COMMON = { bundle: true, minify: true, target: 'es2022' };

/** @type {BuildOptions} */
const NODE_COMMONJS = {
  platform: 'node',
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: `"use strict";const scriptUrl=require("node:url").pathToFileURL(__filename);` },
};

/** @type {[string, string[], BuildOptions?][]} Each script, and the modules that it embeds. */
const SCRIPTS = [
  ['browser.js', []],
  ['node.js', [], { platform: 'node' }],
  ['node.cjs', [], NODE_COMMONJS],
  ['inline.js', ['simd', 'scalar']],
  ['inline.cjs', ['simd', 'scalar']],
  ['server.js', ['relaxed-simd', 'simd', 'scalar'], { platform: 'node' }],
];

/**
 * The text of one file of web/js, with all that it imports.
 * @param {string} file
 * @param {import('esbuild').Format} format
 */
export async function bundled(file, format) {
  const entryPoints = [join(root, 'web', 'js', file)];
  const { outputFiles } = await build({ ...COMMON, entryPoints, format, write: false });
  return outputFiles[0].text;
}

/**
 * Resolves the imports of what the build makes.
 * @param {string} folder
 * @param {Record<string, string>} scripts By the name of their declarations.
 * @returns {import('esbuild').Plugin}
 */
function generated(folder, scripts) {
  return {
    name: 'generated',
    setup(bundler) {
      const filter = new RegExp(`/(${Object.keys(scripts).join('|')})\\.js$`);
      const namespace = 'generated';
      bundler.onResolve({ filter }, ({ path }) => ({ path: filter.exec(path)?.[1], namespace }));
      bundler.onLoad({ filter: /^/, namespace }, ({ path }) => ({ contents: scripts[path] }));
      bundler.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({ path: join(folder, path) }));
    },
  };
}

/**
 * Writes an entry point's scripts beside its modules. One that lacks a module is left out.
 * @param {string} folder
 * @param {string} glue Emscripten's.
 * @param {boolean} hasThreads
 */
export async function bundle(folder, glue, hasThreads) {
  const worker = await bundled('threads/worker.ts', 'iife');
  if (hasThreads) await writeFile(join(folder, 'worker.js'), worker);
  const scripts = { glue, 'worker-script': `export default ${JSON.stringify(worker)}` };

  for (const [name, embedded, options] of SCRIPTS) {
    if (!embedded.every((target) => existsSync(join(folder, 'wasm', `${target}.wasm`)))) continue;
    const [host, extension] = name.split('.');
    await build({
      ...COMMON,
      entryPoints: [join(root, 'web', 'js', 'entries', `${host}.ts`)],
      outfile: join(folder, name),
      format: extension === 'cjs' ? 'cjs' : 'esm',
      loader: { '.wasm': 'binary' },
      plugins: [generated(folder, scripts)],
      ...options,
      // The glue also offers itself to AMD loaders, which would mislead users' bundlers.
      define: { define: 'undefined', HAS_THREADS: String(hasThreads), ...options?.define },
    });
  }
}
