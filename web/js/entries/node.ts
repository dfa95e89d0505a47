import { createLoader } from '../loader.js';
import { moduleUrl } from '../locations.js';
import { TARGETS } from '../targets.js';
import { nodeThreads, read } from './node-host.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: moduleUrl,
  read,
  threads: HAS_THREADS ? nodeThreads() : undefined,
});
