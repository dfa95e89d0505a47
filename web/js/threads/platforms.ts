// How a worker is started, in browsers and in Node.
import type { Worker as NodeWorker } from 'node:worker_threads';

import { messageOf } from '../errors.js';
import type { Orders } from './board.js';
import script from './worker-script.js';

/** Hears `undefined` once a worker is ready, and a reason if it fails or ends. */
export type Report = (failure: string | undefined) => void;

export interface Platform {
  readonly cores: number;
  /** Returns what ends the worker. */
  start(orders: Orders, report: Report): () => void;
}

export function nodePlatform(Thread: typeof NodeWorker, cores: number): Platform {
  return {
    cores,
    start(orders, report) {
      // The parent's flags may preload scripts, or be ones that a worker refuses.
      const worker = new Thread(
        `import('node:worker_threads').then((all) => { const self = all.parentPort; ${script} })`,
        { eval: true, execArgv: [] },
      );
      worker.on('message', report);
      worker.on('error', (error) => report(messageOf(error)));
      worker.on('exit', () => report('it has ended'));
      worker.unref();
      worker.postMessage(orders);
      return () => void worker.terminate();
    },
  };
}

const FORBIDDEN =
  'its script was refused; a content security policy must have blob: in worker-src, or ' +
  "allow poolpack's dist/worker.js";

/** A blob needs nothing of a bundler or a server. `file` is for policies that forbid blobs. */
function startWebWorker(orders: Orders, report: Report, file?: () => URL): () => void {
  let worker: Worker | undefined;
  const blob = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const untried = [() => blob, ...(file ? [file] : [])];

  function end(): void {
    untried.length = 0;
    worker?.terminate();
    URL.revokeObjectURL(blob);
  }

  function tryNext(failure: string): void {
    worker?.terminate();
    const locate = untried.shift();
    if (!locate) return report(failure);
    try {
      worker = new Worker(locate());
      worker.onmessage = ({ data }: MessageEvent<string | undefined>) => report(data);
      worker.onerror = (event) => {
        event.preventDefault();
        tryNext(event.message || FORBIDDEN);
      };
      worker.postMessage(orders);
    } catch (error) {
      tryNext(failure || messageOf(error));
    }
  }

  tryNext('');
  return end;
}

/** Gives nothing where there are no workers. A script for browsers may find itself in Node. */
export function webPlatform(file?: () => URL): Platform | undefined {
  const { process } = globalThis as Partial<typeof globalThis>;
  // Electron's pages have both kinds, and only the web's work there.
  if (process?.getBuiltinModule && !(process.versions.electron && typeof Worker === 'function')) {
    const cores = process.getBuiltinModule('node:os').availableParallelism();
    return nodePlatform(process.getBuiltinModule('node:worker_threads').Worker, cores);
  }
  if (typeof Worker !== 'function') return undefined;
  return {
    cores: navigator.hardwareConcurrency || 1,
    start: (orders, report) => startWebWorker(orders, report, file),
  };
}
