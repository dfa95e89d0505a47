// Emscripten's glue. scripts/build.mjs resolves this import to the generated file.
import type { Poolpack } from '../poolpack.js';
import type { Call, Heap } from './heap.js';

export type OperatorName = Exclude<keyof Poolpack, 'info' | 'memory' | 'alloc'>;

/** What web/bindings exports through Embind. */
export interface Glue extends Record<OperatorName | 'open', (call: Call) => void> {
  wasmMemory: WebAssembly.Memory;
  allocate(bytes: number): number;
  release(address: number): void;
  rmax(type: number, count: number, input: number, output: number): void;
}

export default function createGlue(module: { compiled: WebAssembly.Module; heap: Heap }): Glue;
