// `load`, `loadSync` and `detectTarget`, for an entry point that knows where its modules are.
import type * as Api from '../poolpack.js';
import type { Poolpack, Target } from '../poolpack.js';
import * as check from './checks.js';
import { messageOf, oneOf, wrongKind, wrongValue } from './errors.js';
import { instantiate } from './instance.js';
import { asBinary, type Binary, fetchBinary, locationOf, type Reader } from './sources.js';
import { canRun, TARGETS } from './targets.js';
import type { SharedModule } from './threads/shared-module.js';
import type { Sharing, Threads } from './threads/threads.js';

export interface Home {
  /** The modules that this entry point comes with, best first. */
  readonly targets: readonly Target[];
  /** The URL or the bytes of one of them. */
  readonly source: (target: Target) => unknown;
  readonly read: Reader;
  readonly threads: Threads | undefined;
}

const MOST_THREADS = 256;

function threadCount(value: unknown, name: string): number | 'auto' {
  if (!HAS_THREADS) throw new TypeError(`${name} is not in this entry point; import 'poolpack'`);
  if (typeof value === 'string' && value.toLowerCase() === 'auto') return 'auto';
  const need = `'auto' or an integer from 1 to ${MOST_THREADS}`;
  if (typeof value !== 'number') {
    throw (typeof value === 'string' ? wrongValue : wrongKind)(name, need, value);
  }
  if (Number.isInteger(value) && value >= 1 && value <= MOST_THREADS) return value;
  throw wrongValue(name, need, value);
}

const syncOptions = { wasm: check.unchecked, host: check.enumerator(['auto', 'x86', 'arm']) };
const checkSyncOptions = check.optionChecker('loadSync', syncOptions);
const checkOptions = check.optionChecker('load', {
  target: (value, name) => check.word(['auto', ...TARGETS], value, name),
  ...syncOptions,
  threads: threadCount,
});

/** A module that arrived but does not work, so that the next target is worth a try. */
class Unusable extends Error {}

const labelled = (label: string, cause: unknown) => `${label}: ${messageOf(cause)}`;

function nothingWorks(caller: string, reasons: string[]): Error {
  const why = reasons.join('; ');
  // V8's words in runtimes that forbid compiling bytes, such as Cloudflare's.
  const cure = why.includes('disallowed by embedder')
    ? ". Import 'poolpack/wasm/simd.wasm' as a compiled module, and call loadSync({ wasm })."
    : '';
  return new Error(`${caller}: no module works here. ${why}${cure}`);
}

function unusable(cause: unknown): never {
  throw new Unusable(messageOf(cause));
}

function start(module: WebAssembly.Module, host: unknown, sharing?: Sharing): Poolpack {
  try {
    return instantiate(module, host, sharing);
  } catch (cause) {
    unusable(cause);
  }
}

function runnable(targets: readonly Target[], caller: string): Target[] {
  if (typeof WebAssembly !== 'object') {
    throw new Error(`${caller}: this engine has no WebAssembly, or has it switched off`);
  }
  return targets.filter(canRun);
}

/** The targets for `load` to try, in order. */
function candidates(offered: readonly Target[], wanted: Target | 'auto'): Target[] {
  const targets = runnable(offered, 'load');
  if (wanted === 'auto') return targets;
  if (targets.includes(wanted)) return [wanted];
  throw offered.includes(wanted)
    ? new Error(`load: this engine cannot run the target '${wanted}'; use 'auto'`)
    : wrongValue('load: target', `${oneOf(offered)} in poolpack/inline`, wanted);
}

/** Keeps what `make` gives under a key, if there is one. A failure is not kept. */
function remember<T>(kept: Map<unknown, Promise<T>>, key: unknown, make: () => Promise<T>) {
  if (key === undefined) return make();
  let result = kept.get(key);
  if (!result) {
    kept.set(key, (result = make()));
    result.catch(() => kept.delete(key));
  }
  return result;
}

export function createLoader(home: Home): typeof Api {
  // By location, or by the bytes that the entry point embeds.
  const plainModules = new Map<unknown, Promise<WebAssembly.Module>>();
  const sharedModules = new Map<unknown, Promise<SharedModule | undefined>>();

  /** Starts one module, on shared memory if it is to have threads. */
  async function open(source: unknown, key: unknown, host: unknown, wanted: number | 'auto') {
    // A `Response` can be read only once.
    let fetched: Promise<Binary> | undefined;
    const compile = async <T>(compiler: (bytes: Uint8Array<ArrayBuffer>) => Promise<T>) => {
      const binary = await (fetched ??= fetchBinary(source, home.read));
      return binary instanceof Uint8Array ? compiler(binary).catch(unusable) : undefined;
    };

    async function withThreads(threads: Threads, count: number): Promise<Poolpack | string> {
      const module = await remember(sharedModules, key, () => compile(threads.compile));
      if (!module) return 'they need the bytes of the module or its URL, not a WebAssembly.Module';
      return threads.start(module, count, (sharing) => start(module.code, host, sharing));
    }

    const { threads } = home;
    const count = wanted === 'auto' ? threads!.sensibleCount() : wanted;
    if (threads && count > 1) {
      const outcome = threads.obstacle() ?? (await withThreads(threads, count));
      if (typeof outcome !== 'string') return outcome;
      if (wanted !== 'auto') throw new Error(`load: cannot have ${count} threads: ${outcome}`);
    }
    const plain = async () => (await compile(WebAssembly.compile)) ?? fetched!;
    return start(await remember(plainModules, key, plain), host);
  }

  async function load(options?: unknown): Promise<Poolpack> {
    const { target = 'auto', host, wasm = home.source, threads = 1 } = checkOptions(options);
    const ownModules = wasm === home.source;
    const find = typeof wasm === 'function' ? (wasm as Home['source']) : undefined;
    const offered = ownModules ? home.targets : TARGETS;
    const reasons: string[] = [];
    for (const each of candidates(offered, target as Target | 'auto')) {
      const source = await (find ? find(each) : wasm);
      const location = locationOf(source);
      try {
        const key = location ?? (ownModules ? source : undefined);
        const pp = await open(source, key, host, threads as number | 'auto');
        if (target === 'auto' || target === pp.info.target) return pp;
        pp.dispose();
        throw wrongValue('load: wasm', `the '${each}' module`, pp.info.target);
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        reasons.push(labelled(location ?? (find ? each : 'wasm'), error));
      }
      if (!find) break;
    }
    throw nothingWorks('load', reasons);
  }

  function loadSync(options?: unknown): Poolpack {
    const { host, wasm } = checkSyncOptions(options);
    const reasons: string[] = [];
    for (const each of runnable(home.targets, 'loadSync')) {
      const binary = asBinary(wasm === undefined ? home.source(each) : wasm);
      if (!binary) throw wrongKind('loadSync: wasm', 'bytes or a WebAssembly.Module', wasm);
      try {
        const module = binary instanceof Uint8Array ? new WebAssembly.Module(binary) : binary;
        return instantiate(module, host);
      } catch (error) {
        reasons.push(labelled(wasm === undefined ? each : 'wasm', error));
      }
      if (wasm !== undefined) break;
    }
    throw nothingWorks('loadSync', reasons);
  }

  return { load, loadSync, detectTarget: () => runnable(home.targets, 'detectTarget')[0] };
}
