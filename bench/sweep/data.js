// The sweep's inputs. They go through files, so that Wasm and native code get the same elements.
/** @import { Dtype } from '../types.js' */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { makeInput, PATTERNS } from '../web/inputs.js';

/** @type {typeof PATTERNS} */
export const KINDS = {
  ...PATTERNS,
  // The integer types hold nothing beyond ±1.
  logits: (x) => Math.max(-1, PATTERNS.logits(x, 0) / 32),
  constant: () => 0.5,
  'rising teeth': (x, position) => (x < 0 ? -1 : position),
  // As in a heat map, most values are so small that their squares underflow.
  bells: (_, position) => 0.999 * Math.exp(-400 * (((position * 300) % 1) - 0.5) ** 2),
};

/** The kinds that mean nothing for integers. */
export const FLOAT_KINDS = ['half -0', 'half -Infinity', '1% NaN'];

/**
 * Gives the name of a file in `folder` with at least `extent` elements, and writes it if need be.
 * @param {string} folder
 * @param {number} elements those of a typical call, so that few lengths serve all
 * @returns {(dtype: Dtype, kind: string, extent: number) => string}
 */
export function inputFiles(folder, elements) {
  const written = new Set();
  return (dtype, kind, extent) => {
    let length = Math.ceil(1.1 * elements);
    while (length < extent) length *= 3;
    const name = `${dtype}-${Object.keys(KINDS).indexOf(kind)}-${length}`;
    if (!written.has(name)) {
      const { data } = makeInput({ dtype, shape: [length], options: {} }, KINDS[kind]);
      writeFileSync(join(folder, name), data);
      written.add(name);
    }
    return name;
  };
}
