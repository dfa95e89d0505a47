// What `load({ threads })` needs beyond `load`. Entry points without threads leave this folder out.
import { messageOf } from '../errors.js';
import type { Glue } from '../glue.js';
import { Crew } from './crew.js';
import type { Platform } from './platforms.js';
import { compileShared, type SharedModule } from './shared-module.js';

/** Beyond these, most operators wait for memory. */
const MOST_SENSIBLE = 8;

/** What an instance on shared memory is made with. */
export interface Sharing {
  readonly memory: WebAssembly.Memory;
  /** The workers' stacks go at `address`. */
  crewFor(glue: Glue, address: number): Crew;
}

export interface Threads {
  /** What `'auto'` stands for. */
  sensibleCount(): number;
  /** Why there can be no threads, as far as that shows without a try. */
  obstacle(): string | undefined;
  compile(plain: Uint8Array): Promise<SharedModule>;
  /** Gives an instance with so many threads, or the reason why there can be none. */
  start<T>(module: SharedModule, count: number, make: (sharing: Sharing) => T): Promise<T | string>;
}

function whyNoSharedMemory(): string | undefined {
  if (globalThis.crossOriginIsolated === false && typeof SharedArrayBuffer !== 'function') {
    return (
      'shared memory needs a cross-origin isolated page. Serve it over HTTPS or from localhost, ' +
      'with the headers Cross-Origin-Opener-Policy: same-origin and ' +
      'Cross-Origin-Embedder-Policy: require-corp'
    );
  }
  return typeof SharedArrayBuffer === 'function' ? undefined : 'there is no SharedArrayBuffer here';
}

export function threadsOn(findPlatform: () => Platform | undefined): Threads {
  return {
    sensibleCount() {
      // Many cores are likely to be pairs that share their vector units, or partly slow ones.
      const cores = findPlatform()?.cores ?? 1;
      return Math.min(cores, Math.max(cores >> 1, 4), MOST_SENSIBLE);
    },

    obstacle: () => (findPlatform() ? whyNoSharedMemory() : 'workers cannot be started here'),

    compile: compileShared,

    async start({ code, data, limits }, count, make) {
      let memory;
      try {
        memory = new WebAssembly.Memory(limits);
        await WebAssembly.instantiate(data, { env: { memory } });
      } catch (error) {
        return `there is no shared memory to be had: ${messageOf(error)}`;
      }
      let crew!: Crew;
      const instance = make({
        memory,
        crewFor: (glue, address) => (crew = new Crew(glue, count - 1, address)),
      });
      const failure = await crew.hire(findPlatform()!, code);
      return failure === undefined ? instance : `a worker cannot start: ${failure}`;
    },
  };
}
