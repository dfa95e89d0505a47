// Emscripten's glue. scripts/build.mjs resolves this import to the generated file.
import type { Host, Poolpack } from '../poolpack.js';
import type { Frame } from './frame.js';
import type { Heap } from './heap.js';

export type OperatorName = Exclude<keyof Poolpack, 'info' | 'memory' | 'alloc' | 'view'>;

/** A row of the core's table of element types. */
export interface TypeRow {
  readonly name: string;
  readonly isInteger: boolean;
  /** Whether inputs may have it, and not only indices and masks. */
  readonly isValue: boolean;
  readonly isIndex: boolean;
}

export interface Facts {
  readonly version: string;
  readonly backend: string;
  readonly host: Host;
  readonly kernels: Record<string, string>;
  /** In the order of the core's `DataType`. */
  readonly types: readonly TypeRow[];
  readonly heapStart: number;
  // The addresses of the members of web/bindings/frame.hpp.
  readonly tensors: number;
  readonly options: number;
  readonly message: number;
  readonly rooms: number;
  readonly roomBytes: number;
}

/** What web/bindings exports. An operator returns the core's `StatusCode`. */
export interface Glue extends Record<OperatorName, () => number> {
  readonly wasmMemory: WebAssembly.Memory;
  open(host: number): Facts;
  growTo(bytes: number): boolean;
  stackSave(): number;
  stackRestore(pointer: number): void;
  // What web/bindings/imports.js hands on to.
  heap: Heap;
  frame: Frame;
}

export default function createGlue(module: { compiled: WebAssembly.Module }): Glue;
