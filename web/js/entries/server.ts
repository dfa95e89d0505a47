// What a bundler takes for Node. Bundles for servers lose files that lie beside a script, or give
// them a URL meant for the browser, and their size matters little. So the modules are embedded.
import relaxed from 'poolpack/wasm/relaxed-simd.wasm';
import scalar from 'poolpack/wasm/scalar.wasm';
import simd from 'poolpack/wasm/simd.wasm';

import { createLoader } from '../loader.js';
import { TARGETS } from '../targets.js';
import { read } from './node-reader.js';

const modules = { 'relaxed-simd': relaxed, simd, scalar };

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: (target) => modules[target],
  read,
});
