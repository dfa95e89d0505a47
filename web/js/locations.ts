import type { Target } from '../poolpack.js';
import { unreachable } from './sources.js';

/** Bundlers carry a file along only if they find its URL spelled out in just this way. */
export function moduleUrl(target: Target): URL {
  try {
    if (target === 'relaxed-simd') return new URL('./wasm/relaxed-simd.wasm', import.meta.url);
    if (target === 'simd') return new URL('./wasm/simd.wasm', import.meta.url);
    return new URL('./wasm/scalar.wasm', import.meta.url);
  } catch (cause) {
    // A bundle that is not an ES module has no `import.meta.url`.
    throw unreachable(`wasm/${target}.wasm`, cause);
  }
}

/** The query stops Vite from making so small a file a `data:` URL, which cannot share memory. */
export const workerUrl = () => new URL('./worker.js?no-inline', import.meta.url);
