import { createLoader } from '../loader.js';
import { moduleUrl } from '../locations.js';
import { TARGETS } from '../targets.js';
import { read } from './node-reader.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: moduleUrl,
  read,
});
