import { readFile } from 'node:fs/promises';

import type { Reader } from '../sources.js';

export const read: Reader = (location) => {
  if (/^(https?|data|blob):/i.test(location)) return fetch(location);
  return readFile(/^file:/i.test(location) ? new URL(location) : location);
};
