import type { Target } from '../poolpack.js';

/** Bundlers carry a file along only if they find its URL spelled out in just this way. */
export function moduleUrl(target: Target): URL {
  if (target === 'relaxed-simd') return new URL('./wasm/relaxed-simd.wasm', import.meta.url);
  if (target === 'simd') return new URL('./wasm/simd.wasm', import.meta.url);
  return new URL('./wasm/scalar.wasm', import.meta.url);
}
