import scalar from './wasm/scalar.wasm';
import simd from './wasm/simd.wasm';

import { createLoader } from '../loader.js';
import { webPlatform } from '../threads/platforms.js';
import { threadsOn } from '../threads/threads.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: ['simd', 'scalar'],
  source: (target) => (target === 'simd' ? simd : scalar),
  read: (url) => fetch(url),
  threads: HAS_THREADS ? threadsOn(webPlatform) : undefined,
});
