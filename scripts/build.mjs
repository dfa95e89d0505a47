// Builds the npm package into dist/. Only what has changed is compiled again.
import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { buildFolder, root } from './lib/paths.mjs';
import { main, ToolError } from './lib/programs.mjs';
import { bundle, bundled } from './package/bundle.mjs';
import { buildPreset } from './toolchain/cmake.mjs';

const USAGE = `Usage: npm run build -- [options]
  --operators maxPool,argMax   Only these operators.
  --types uint8,float32        Only inputs of these element types.
  --target simd                Only these of scalar, simd and relaxed-simd; auto is this Node's.
  --entry poolpack             Only these of poolpack, reduce and pool.
  --out FOLDER                 In place of dist.`;

const TARGETS = ['scalar', 'simd', 'relaxed-simd'];
const ENTRIES = ['poolpack', 'reduce', 'pool'];

/** The words after an option count until the next one, with commas or spaces between them. */
function readFlags() {
  /** @type {Record<string, string[]>} */
  const flags = { operators: [], types: [], target: [], entry: [], out: [] };
  /** @type {string[] | undefined} */
  let words;
  /** @type {(text: string) => void} */
  const add = (text) => {
    if (!words) throw new ToolError(`'${text}' belongs to no option.\n${USAGE}`);
    words.push(...(words === flags.out ? [text] : text.split(/[,\s]+/).filter(Boolean)));
  };
  const named = new Set();
  for (const token of parseArgs({ strict: false, tokens: true }).tokens) {
    if (token.kind === 'option') {
      if (!Object.hasOwn(flags, token.name)) {
        throw new ToolError(`There is no option ${token.rawName}.\n${USAGE}`);
      }
      named.add(token.name);
      words = flags[token.name];
    }
    if (token.kind !== 'option-terminator' && token.value !== undefined) add(token.value);
  }
  const bare = [...named].find((name) => flags[name].length === 0);
  if (bare) throw new ToolError(`--${bare} needs a value.\n${USAGE}`);
  return flags;
}

/** @type {(option: string, given: string[], all: string[]) => string[]} */
function choose(option, given, all) {
  const unknown = given.find((word) => !all.includes(word));
  if (unknown) throw new ToolError(`--${option} must be one of ${all.join(', ')}, got ${unknown}.`);
  return all.filter((word) => given.length === 0 || given.includes(word));
}

/** @returns {Promise<string>} The target that `load` takes in this Node. */
async function ownTarget() {
  const script = encodeURIComponent(await bundled('targets.ts', 'esm'));
  const targets = await import(`data:text/javascript,${script}`);
  return targets.TARGETS.find(targets.canRun);
}

/**
 * Copies the declarations of some entry points and those that they share, for both module formats.
 * @type {(entries: string[], dist: string) => Promise<void>}
 */
async function copyTypes(entries, dist) {
  const shared = (await readdir(join(root, 'web', 'types'))).map((name) => join('types', name));
  await mkdir(join(dist, 'types'), { recursive: true });
  for (const name of [...entries.map((entry) => `${entry}.d.ts`), ...shared]) {
    const types = await readFile(join(root, 'web', name), 'utf8');
    await writeFile(join(dist, name), types);
    await writeFile(join(dist, name.replace(/ts$/, 'cts')), types.replaceAll(".js';", ".cjs';"));
  }
}

await main(async () => {
  const flags = readFlags();
  if (flags.target.includes('auto')) flags.target[flags.target.indexOf('auto')] = await ownTarget();
  const targets = choose('target', flags.target, TARGETS);
  const entries = choose('entry', flags.entry, ENTRIES);
  const dist = resolve(process.env.INIT_CWD ?? '.', flags.out[0] ?? join(root, 'dist'));
  const folderOf = (/** @type {string} */ entry) =>
    entry === 'poolpack' ? dist : join(dist, entry);

  /** @type {Record<string, string>} By entry. */
  const glues = {};
  for (const target of targets) {
    console.error(`Building the ${target} ${entries.length > 1 ? 'modules' : 'module'}`);
    const preset = `wasm-${target}`;
    const folder = await buildPreset(preset, {
      // Other types need other objects. Other operators need only another link.
      folder: buildFolder(flags.types.length > 0 ? `${preset}-subset` : preset),
      variables: { POOLPACK_OPERATORS: flags.operators.join(), POOLPACK_TYPES: flags.types.join() },
      targets: entries.map((entry) => `${entry}_module`),
    });
    for (const entry of entries) {
      const modules = join(folderOf(entry), 'wasm');
      await mkdir(modules, { recursive: true });
      await copyFile(join(folder, 'web', `${entry}.wasm`), join(modules, `${target}.wasm`));
      // One glue serves all targets, which is right only if they all came out alike.
      const glue = await readFile(join(folder, 'web', `${entry}.js`), 'utf8');
      if ((glues[entry] ??= glue) !== glue) {
        throw new ToolError('Emscripten gave the modules different glue.');
      }
    }
  }

  for (const entry of entries) await bundle(folderOf(entry), glues[entry], entry === 'poolpack');
  await copyTypes(entries, dist);
});
