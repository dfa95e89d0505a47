// Builds the npm package into dist/. Only what has changed is compiled again.
// Usage: node scripts/build.mjs [--target scalar|simd|relaxed-simd]...
import { copyFile, mkdir, readFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { root } from './lib/paths.mjs';
import { main, ToolError } from './lib/programs.mjs';
import { buildPreset } from './toolchain/cmake.mjs';

const TARGETS = ['scalar', 'simd', 'relaxed-simd'];
const dist = join(root, 'dist');

/** @param {string} target */
const modulePath = (target) => join(dist, 'wasm', `${target}.wasm`);

/**
 * @param {string} target
 * @returns {Promise<string>} Emscripten's glue.
 */
async function buildModule(target) {
  console.error(`Building the ${target} module`);
  const folder = await buildPreset(`wasm-${target}`, { targets: ['poolpack_module'] });
  await copyFile(join(folder, 'web', 'poolpack.wasm'), modulePath(target));
  return readFile(join(folder, 'web', 'poolpack.js'), 'utf8');
}

/**
 * Gives web/js/glue.d.ts its implementation.
 * @param {string} glue
 * @returns {import('esbuild').Plugin}
 */
function gluePlugin(glue) {
  return {
    name: 'glue',
    setup(build) {
      build.onResolve({ filter: /\/glue\.js$/ }, () => ({ path: 'glue', namespace: 'glue' }));
      build.onLoad({ filter: /^/, namespace: 'glue' }, () => ({ contents: glue }));
    },
  };
}

/**
 * Makes one self-contained file for each entry point and module format.
 * @param {string} glue
 */
async function bundle(glue) {
  const { build } = await import('esbuild');
  /** @type {[string, string, import('esbuild').BuildOptions][]} */
  const bundles = [
    ['browser', 'js', {}],
    ['node', 'js', { platform: 'node' }],
    [
      'node',
      'cjs',
      {
        platform: 'node',
        define: { 'import.meta.url': 'scriptUrl' },
        banner: {
          js: `"use strict";const scriptUrl=require("node:url").pathToFileURL(__filename);`,
        },
      },
    ],
  ];
  if (['simd', 'scalar'].map(modulePath).every(existsSync)) {
    bundles.push(['inline', 'js', {}], ['inline', 'cjs', {}]);
  }
  if (TARGETS.map(modulePath).every(existsSync)) {
    bundles.push(['server', 'js', { platform: 'node' }]);
  }
  for (const [entry, extension, options] of bundles) {
    await build({
      entryPoints: [join(root, 'web', 'js', 'entries', `${entry}.ts`)],
      outfile: join(dist, `${entry}.${extension}`),
      format: extension === 'cjs' ? 'cjs' : 'esm',
      bundle: true,
      minify: true,
      target: 'es2022',
      loader: { '.wasm': 'binary' },
      plugins: [gluePlugin(glue)],
      ...options,
      // The glue also offers itself to AMD loaders, which would mislead users' bundlers.
      define: { define: 'undefined', ...options.define },
    });
  }
}

await main(async () => {
  const { values } = parseArgs({
    options: { target: { type: 'string', multiple: true, default: TARGETS } },
  });
  const unknown = values.target.find((target) => !TARGETS.includes(target));
  if (unknown)
    throw new ToolError(`--target must be one of ${TARGETS.join(', ')}, got ${unknown}.`);

  await mkdir(join(dist, 'wasm'), { recursive: true });
  const glues = new Set();
  for (const target of values.target) glues.add(await buildModule(target));
  // One glue serves all modules, which is right only if they all came out alike.
  if (glues.size > 1) throw new ToolError('Emscripten gave the modules different glue.');

  await bundle([...glues][0]);
  for (const name of ['poolpack.d.ts', 'poolpack.d.cts']) {
    await copyFile(join(root, 'web', 'poolpack.d.ts'), join(dist, name));
  }
});
