import scalar from 'poolpack/wasm/scalar.wasm';
import simd from 'poolpack/wasm/simd.wasm';

import { createLoader } from '../loader.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: ['simd', 'scalar'],
  source: (target) => (target === 'simd' ? simd : scalar),
  read: (url) => fetch(url),
});
