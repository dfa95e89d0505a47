// `load`, `loadSync` and `detectTarget`, for an entry point that knows where its modules are.
import type * as Api from '../poolpack.js';
import type { Poolpack, Target } from '../poolpack.js';
import * as check from './checks.js';
import { messageOf, oneOf, wrongKind, wrongValue } from './errors.js';
import { instantiate } from './instance.js';
import { asBinary, fetchBinary, locationOf, type Reader } from './sources.js';
import { canRun, TARGETS } from './targets.js';

export interface Home {
  /** The modules that this entry point comes with, best first. */
  readonly targets: readonly Target[];
  /** The URL or the bytes of one of them. */
  readonly source: (target: Target) => unknown;
  readonly read: Reader;
}

const syncOptions = { wasm: check.unchecked, host: check.enumerator(['auto', 'x86', 'arm']) };
const checkSyncOptions = check.optionChecker('loadSync', syncOptions);
const checkOptions = check.optionChecker('load', {
  target: (value, name) => check.word(['auto', ...TARGETS], value, name),
  ...syncOptions,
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

function start(module: WebAssembly.Module, host: unknown): Poolpack {
  try {
    return instantiate(module, host);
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

export function createLoader(home: Home): typeof Api {
  /** By location, or by the bytes that the entry point embeds. A failure is not kept. */
  const compiled = new Map<unknown, Promise<WebAssembly.Module>>();

  async function compile(source: unknown): Promise<WebAssembly.Module> {
    const binary = await fetchBinary(source, home.read);
    return binary instanceof Uint8Array ? WebAssembly.compile(binary).catch(unusable) : binary;
  }

  function compileOnce(source: unknown): Promise<WebAssembly.Module> {
    const key = locationOf(source) ?? source;
    let module = compiled.get(key);
    if (!module) {
      module = compile(source);
      compiled.set(key, module);
      module.catch(() => compiled.delete(key));
    }
    return module;
  }

  async function load(options?: unknown): Promise<Poolpack> {
    const { target = 'auto', host, wasm = home.source } = checkOptions(options);
    const ownModules = wasm === home.source;
    const find = typeof wasm === 'function' ? (wasm as Home['source']) : undefined;
    const offered = ownModules ? home.targets : TARGETS;
    const reasons: string[] = [];
    for (const each of candidates(offered, target as Target | 'auto')) {
      const source = await (find ? find(each) : wasm);
      const location = locationOf(source);
      try {
        const module = await (ownModules || location ? compileOnce(source) : compile(source));
        const pp = start(module, host);
        if (target === 'auto' || target === pp.info.target) return pp;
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
