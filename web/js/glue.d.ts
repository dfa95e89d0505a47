// Emscripten's glue. scripts/build.mjs resolves this import to the generated file.
import type { Host } from '../poolpack.js';
import type { Frame } from './frame.js';
import type { Heap } from './heap.js';
import type { Bindings } from './operators.js';
import type { Crew } from './threads/crew.js';

/** A row of the core's table of element types. */
export interface TypeRow {
  readonly name: string;
  readonly isInteger: boolean;
  /** Whether this build takes inputs of it. */
  readonly isBuilt: boolean;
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

/** What web/bindings exports. */
export interface Glue extends Bindings {
  readonly wasmMemory: WebAssembly.Memory;
  readonly wasmTable: WebAssembly.Table;
  open(host: number): Facts;
  growTo(bytes: number): boolean;
  setThreads(count: number): void;
  stackSave(): number;
  stackRestore(pointer: number): void;
  // What web/bindings/imports.js hands on to.
  heap: Heap;
  frame: Frame;
  crew: Crew | undefined;
}

export default function createGlue(module: {
  compiled: WebAssembly.Module;
  /** For a module that imports it. */
  memory: WebAssembly.Memory | undefined;
}): Glue;
