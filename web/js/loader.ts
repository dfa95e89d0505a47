// `load`, `loadSync` and `detectTarget`, for an entry point that knows where its modules are.
import type * as Api from '../poolpack.js';
import type { Poolpack, Target } from '../poolpack.js';
import * as check from './checks.js';
import { messageOf, oneOf, wrongKind, wrongValue } from './errors.js';
import { instantiate } from './instance.js';
import { asBinary, type Binary, fetchBinary, locationOf, type Reader } from './sources.js';
import { canRun, TARGETS } from './targets.js';

export interface Home {
  /** The modules that this entry point comes with, best first. */
  readonly targets: readonly Target[];
  /** The URL or the bytes of one of them. */
  readonly source: (target: Target) => unknown;
  readonly read: Reader;
}

const host = check.enumerator(['auto', 'x86', 'arm']);
const checkSyncOptions = check.optionChecker('loadSync', { wasm: check.unchecked, host });
const checkOptions = check.optionChecker('load', {
  target: (value, name) => check.word(['auto', ...TARGETS], value, name),
  host,
  wasm: check.unchecked,
});

/** A module that arrived but does not work, so that the next target is worth a try. */
class Unusable extends Error {}

function unusable(label: string, cause: unknown): never {
  throw new Unusable(`${label}: ${messageOf(cause)}`, { cause });
}

const nothingWorks = (caller: string, failures: Unusable[]) =>
  new Error(`${caller}: no module works here. ${failures.map(messageOf).join('; ')}`, {
    cause: failures.at(-1)?.cause,
  });

function start(module: WebAssembly.Module, label: string, hostChoice: unknown): Poolpack {
  try {
    return instantiate(module, hostChoice);
  } catch (cause) {
    unusable(label, cause);
  }
}

function runnable(targets: readonly Target[], caller: string): Target[] {
  if (typeof WebAssembly !== 'object') {
    throw new Error(`${caller}: this engine has no WebAssembly, or has it switched off`);
  }
  return targets.filter(canRun);
}

export function createLoader(home: Home): typeof Api {
  /** By location, or by target for embedded bytes. A failure is not kept. */
  const compiled = new Map<unknown, Promise<WebAssembly.Module>>();

  async function compile(source: unknown, label: string): Promise<WebAssembly.Module> {
    const binary = await fetchBinary(source, home.read);
    if (!(binary instanceof Uint8Array)) return binary;
    return WebAssembly.compile(binary).catch((cause) => unusable(label, cause));
  }

  function compileOnce(key: unknown, source: unknown, label: string) {
    let module = compiled.get(key);
    if (!module) {
      module = compile(source, label);
      compiled.set(key, module);
      module.catch(() => compiled.delete(key));
    }
    return module;
  }

  async function loadOne(target: Target | undefined, wasm: unknown, hostChoice: unknown) {
    const find = wasm === undefined ? home.source : wasm;
    const source: unknown = await (typeof find === 'function'
      ? (find as Home['source'])(target!)
      : find);
    const location = locationOf(source);
    const label = location ?? target ?? 'wasm';
    const module =
      location !== undefined || wasm === undefined
        ? compileOnce(location ?? source, source, label)
        : compile(source, label);
    return start(await module, label, hostChoice);
  }

  async function load(options?: unknown): Promise<Poolpack> {
    const { target = 'auto', host, wasm } = checkOptions(options);
    const offered = wasm === undefined ? home.targets : TARGETS;
    let candidates: (Target | undefined)[] = runnable(offered, 'load');
    if (target !== 'auto') {
      if (!offered.includes(target as Target)) {
        throw wrongValue('load: target', `${oneOf(offered)} in poolpack/inline`, target);
      }
      if (!candidates.includes(target as Target)) {
        throw new Error(
          `load: this engine cannot run the target '${target as Target}'; use 'auto'`,
        );
      }
      candidates = [target as Target];
    } else if (wasm !== undefined && typeof wasm !== 'function') {
      candidates = [undefined];
    }

    const failures: Unusable[] = [];
    for (const candidate of candidates) {
      try {
        const pp = await loadOne(candidate, wasm, host);
        if (target === 'auto' || target === pp.info.target) return pp;
        throw wrongValue('load: wasm', `the '${candidate}' module`, pp.info.target);
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        failures.push(error);
      }
    }
    throw nothingWorks('load', failures);
  }

  function loadSync(options?: unknown): Poolpack {
    const { host, wasm } = checkSyncOptions(options);
    const failures: Unusable[] = [];
    const targets = runnable(home.targets, 'loadSync');
    for (const target of wasm === undefined ? targets : [undefined]) {
      const binary: Binary | undefined = asBinary(target ? home.source(target) : wasm);
      if (!binary) throw wrongKind('loadSync: wasm', 'bytes or a WebAssembly.Module', wasm);
      try {
        const module = binary instanceof Uint8Array ? new WebAssembly.Module(binary) : binary;
        return instantiate(module, host);
      } catch (cause) {
        failures.push(new Unusable(`${target ?? 'wasm'}: ${messageOf(cause)}`, { cause }));
      }
    }
    throw nothingWorks('loadSync', failures);
  }

  return { load, loadSync, detectTarget: () => runnable(home.targets, 'detectTarget')[0] };
}
