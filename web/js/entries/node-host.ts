import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

import type { Reader } from '../sources.js';
import { nodePlatform } from '../threads/platforms.js';
import { threadsOn } from '../threads/threads.js';

export const read: Reader = (location) => {
  if (/^(https?|data|blob):/i.test(location)) return fetch(location);
  return readFile(/^file:/i.test(location) ? new URL(location) : location);
};

export const nodeThreads = () => threadsOn(() => nodePlatform(Worker, availableParallelism()));
