import { readFile } from 'node:fs/promises';

import { createLoader } from '../loader.js';
import { moduleUrl } from '../locations.js';
import { TARGETS } from '../targets.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: moduleUrl,
  read(location) {
    if (/^(https?|data|blob):/i.test(location)) return fetch(location);
    return readFile(/^file:/i.test(location) ? new URL(location) : location);
  },
});
