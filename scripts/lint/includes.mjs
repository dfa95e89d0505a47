// Holds the core's includes to the one direction that docs/architecture.md describes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../lib/paths.mjs';
import { ToolError } from '../lib/programs.mjs';

/** @param {string[]} names */
const operators = (...names) => names.map((name) => `operators/${name}`);
/** @param {string[]} names */
const kernels = (...names) => names.map((name) => `kernels/${name}`);

const SHARED = ['poolpack', 'algorithms', 'configs', ...operators('base', 'memory')];
const WINDOWS = [...SHARED, ...operators('geometry', 'windows')];
const LANES = ['poolpack', 'configs', 'simd', 'kernels/common'];
/** For any family of kernels that is not listed. */
const FAMILY = [...LANES, ...kernels('elements', 'folds')];

/** @type {Record<string, string[] | undefined>} What each folder may include, beside itself. */
const ALLOWED = {
  poolpack: [],
  simd: [],
  algorithms: [],
  configs: ['poolpack'],
  'kernels/common': LANES,
  'kernels/elements': LANES,
  'kernels/squares': [...FAMILY, 'kernels/windows'],
  'kernels/entries': [...FAMILY, 'kernels/windows'],
  'kernels/ranks': [...FAMILY, 'algorithms'],
  'kernels/modes': [...FAMILY, 'kernels/ranks'],
  'kernels/alpha': [...FAMILY, ...kernels('windows', 'squares')],
  // These only wrap other families' kernels in the public signatures.
  'kernels/microkernels': [...FAMILY, 'kernels/searches'],
  backends: [...LANES, 'kernels/microkernels'],
  'operators/base': ['poolpack', 'algorithms', 'configs'],
  'operators/memory': SHARED,
  'operators/axes': SHARED,
  'operators/reduction': [...SHARED, 'operators/axes'],
  'operators/filling': SHARED,
  'operators/geometry': SHARED,
  'operators/windows': WINDOWS,
  'operators/pooling': WINDOWS,
  'operators/fused': WINDOWS,
  'operators/spread': [...WINDOWS, 'operators/axes'],
  'operators/ranks': [...WINDOWS, 'operators/axes'],
};

/** @param {string} path From an include folder, as an `#include` has it. */
const folderOf = (path) => path.match(/^((kernels|operators)\/)?\w+(?=\/)/)?.[0] ?? '';

/**
 * @param {string} file Relative to the top of the checkout, and in src/.
 * @param {string} text
 * @returns {string[]} An objection to each include that goes the wrong way.
 */
function wrongIncludes(file, text) {
  const own = folderOf(file.replace(/^src\/(include\/)?/, ''));
  const others = ALLOWED[own] ?? (own.startsWith('kernels/') ? FAMILY : undefined);
  if (!others) return [`${file} is in no folder that has a place among the layers`];
  const allowed = [...new Set([own, ...others])];
  return [...text.matchAll(/^\s*#\s*include "(.*)"/gm)]
    .filter(([, path]) => path.includes('..') || !allowed.includes(folderOf(path)))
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
