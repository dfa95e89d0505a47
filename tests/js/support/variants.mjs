import { describe } from 'node:test';

import { detectTarget, load } from 'poolpack';

import { needs } from './needs.mjs';

/** Options for a test that needs the relaxed module. */
export const needsRelaxed = () =>
  needs(detectTarget() === 'relaxed-simd', 'Relaxed SIMD (--experimental-wasm-relaxed-simd)');

export const VARIANTS = [
  { target: 'scalar' },
  { target: 'simd', host: 'x86' },
  { target: 'simd', host: 'arm' },
  { target: 'relaxed-simd', host: 'x86' },
  { target: 'relaxed-simd', host: 'arm' },
];

/** Declares the tests of `body(pp)` once for each of the five variants. */
export function onEveryVariant(body) {
  for (const variant of VARIANTS) {
    const options = variant.target === 'relaxed-simd' ? needsRelaxed() : {};
    describe(Object.values(variant).join('/'), options, async () => body(await load(variant)));
  }
}
