import type { AnyCase } from './options.js';

export type Target = 'relaxed-simd' | 'simd' | 'scalar';
export type Host = 'x86' | 'arm';

/** The bytes of a module, or a `WebAssembly.Module`. */
export type WasmBinary = ArrayBufferLike | ArrayBufferView | WasmModule;

/** A module, a `Response` that holds one, or its URL. In Node a string may also be a path. */
export type WasmSource =
  WasmBinary | string | { readonly href: string } | { arrayBuffer(): Promise<ArrayBuffer> };

/** The options of `load` in every entry point. */
export interface ModuleOptions {
  /** A named target that cannot run rejects; it never falls back. The default is `'auto'`. */
  target?: AnyCase<Target | 'auto'> | undefined;
  /** Picks the variant of float max. It changes speed only. The default is `'auto'`. */
  host?: AnyCase<Host | 'auto'> | undefined;
  /** Where to get the module. Only a function allows a step down to the next target. */
  wasm?: Eventual<WasmSource> | ((target: Target) => Eventual<WasmSource>) | undefined;
}

export interface LoadSyncOptions {
  /** Required, except in `poolpack/inline`. */
  wasm?: WasmBinary | undefined;
  host?: ModuleOptions['host'];
}

export interface Info {
  readonly version: string;
  readonly target: Target;
  readonly host: Host;
  /** The kernel that calls run for each kind of work, such as `rmax.float32`. */
  readonly kernels: Readonly<Record<string, string>>;
}

type Eventual<T> = T | PromiseLike<T>;
/** A project may have no types for `WebAssembly`. */
type WasmModule = object;

export {};
