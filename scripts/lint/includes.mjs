// Holds the core's includes to the one direction that docs/architecture.md describes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../lib/paths.mjs';
import { ToolError } from '../lib/programs.mjs';

/** Each may include those before it. */
const LAYERS = ['base', 'memory', 'geometry', 'fold', 'windows'].map((name) => `operators/${name}`);
const OPERATORS = ['pooling', 'reduction', 'fused', 'filling'].map((name) => `operators/${name}`);

/** @type {Map<string, string[]>} What each folder of src/ may include, beside itself. */
const ALLOWED = new Map([
  ['poolpack', []],
  ['simd', []],
  ['configs', ['poolpack']],
  ['kernels', ['poolpack', 'configs', 'simd']],
  ['backends', ['poolpack', 'configs', 'simd', 'kernels']],
]);
for (const [i, folder] of [...LAYERS, ...OPERATORS].entries()) {
  ALLOWED.set(folder, ['poolpack', 'configs', ...LAYERS.slice(0, i)]);
}

/** @param {string} path From an include folder, as an `#include` has it. */
const folderOf = (path) => [...ALLOWED.keys()].find((folder) => path.startsWith(`${folder}/`));

/**
 * @param {string} file Relative to the top of the checkout, and in src/.
 * @param {string} text
 * @returns {string[]} An objection to each include that goes the wrong way.
 */
export function wrongIncludes(file, text) {
  const own = folderOf(file.replace(/^src\/(include\/)?/, ''));
  if (!own) return [`${file} is in no folder that has a place among the layers`];
  const allowed = [own, ...(ALLOWED.get(own) ?? [])];
  return [...text.matchAll(/^\s*#\s*include "(.*)"/gm)]
    .filter(([, path]) => path.includes('..') || !allowed.includes(folderOf(path) ?? ''))
    .map(([, path]) => `${file} includes ${path}, but may include only ${allowed.join(', ')}`);
}

/** @param {string[]} files */
export async function checkIncludes(files) {
  const objections = files.flatMap((file) =>
    wrongIncludes(file, readFileSync(join(root, file), 'utf8')),
  );
  for (const objection of objections) console.error(objection);
  if (objections.length > 0) throw new ToolError('Some includes go against the layers.');
}
