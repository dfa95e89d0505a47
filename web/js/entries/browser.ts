import { createLoader } from '../loader.js';
import { moduleUrl, workerUrl } from '../locations.js';
import { TARGETS } from '../targets.js';
import { webPlatform } from '../threads/platforms.js';
import { threadsOn } from '../threads/threads.js';

export const { load, loadSync, detectTarget } = createLoader({
  targets: TARGETS,
  source: moduleUrl,
  read: (url) => fetch(url),
  threads: HAS_THREADS ? threadsOn(() => webPlatform(workerUrl)) : undefined,
});
