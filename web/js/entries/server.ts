// What a bundler takes for Node. Bundles for servers lose files that lie beside a script, or give
// them a URL meant for the browser, and their size matters little. So the modules are embedded.
import relaxed from './wasm/relaxed-simd.wasm';
import scalar from './wasm/scalar.wasm';
import simd from './wasm/simd.wasm';

import { createLoader } from '../loader.js';
import { TARGETS } from '../targets.js';
import { nodeThreads, read } from './node-host.js';

const modules = { 'relaxed-simd': relaxed, simd, scalar };

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: (target) => modules[target],
  read,
  threads: HAS_THREADS ? nodeThreads() : undefined,
});
