// The Wasm memory: the views on it, its blocks, and its recovery from a call that was unwound.
import { type Block, Blocks } from './blocks.js';
import type { Elements, ElementsClass } from './elements.js';
import { className } from './errors.js';
import type { Glue } from './glue.js';

/** The bound on a call's working memory. With this much kept free, a call empties no view. */
const WORKING_BYTES = 32 << 20;

/** Growth of the memory empties these, or if it is shared, leaves them short. */
export class Views {
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly doubles: Float64Array;
  readonly unaligned: DataView;
  readonly isShared: boolean;

  constructor(readonly buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.unaligned = new DataView(buffer);
    this.isShared = className(buffer) !== 'ArrayBuffer';
  }
}

export class Heap {
  readonly #glue: Glue;
  readonly #start: number;
  readonly #blocks: Blocks;
  readonly #stackTop: number;
  #views: Views;
  /** The earlier buffers of a shared memory, whose views stay in use. */
  readonly #outgrown = new WeakSet<ArrayBufferLike>();
  /**
   * Set while a call has borrowed memory. No user code runs then, so to find it
   * set is to find work that was cut short. A `finally` would not do: a timeout skips it.
   */
  #isBusy = false;

  constructor(glue: Glue, start: number) {
    this.#glue = glue;
    this.#start = start;
    this.#blocks = new Blocks(start, (end) => end <= this.views.bytes.length || this.#grow(end));
    this.#stackTop = glue.stackSave();
    this.#views = new Views(glue.wasmMemory.buffer);
  }

  get views(): Views {
    if (this.#views.bytes.length === 0) this.#views = new Views(this.#glue.wasmMemory.buffer);
    return this.#views;
  }

  get residentCount(): number {
    this.#recover();
    return this.#blocks.residents.length;
  }

  view(Class: ElementsClass, address: number, length: number): Elements {
    return new Class(this.views.buffer, address, length);
  }

  /** Whether an array is a view on this memory. */
  contains(data: Elements): boolean {
    // A small array has no buffer until someone asks for it, which takes longer than a small call.
    if (data.byteOffset < this.#start) return false;
    const { buffer } = data;
    return buffer === this.views.buffer || this.#outgrown.has(buffer);
  }

  blockAt(address: number): Block | undefined {
    return this.#blocks.at(address);
  }

  /** Whether a view on this memory lies within one resident tensor. */
  isLive({ byteOffset, byteLength }: Elements): boolean {
    const block = this.#blocks.at(byteOffset);
    return !!block?.isResident && byteOffset + byteLength <= block.address + block.bytes;
  }

  /** Gives a resident block of zeros, if there is room for it and for calls beside it. */
  allocate(bytes: number): Block | undefined {
    this.#begin();
    const block = this.#blocks.add(bytes, WORKING_BYTES);
    if (block) {
      this.views.bytes.fill(0, block.address, block.address + bytes);
      block.isResident = true;
    }
    this.#isBusy = false;
    return block;
  }

  release(block: Block): void {
    this.#begin();
    block.isResident = false;
    this.#blocks.remove(block.address);
    this.#isBusy = false;
  }

  /** Calls into the module. */
  enter(binding: (argument: number) => number, argument: number): number {
    this.#begin();
    const status = binding(argument);
    this.#isBusy = false;
    return status;
  }

  /**
   * Adds to `kept` what the call that has just returned left borrowed. Returns whether there is still
   * room for calls beside the resident tensors.
   */
  keepBorrowed(kept: Block[]): boolean {
    const blocks = this.#blocks;
    for (const block of blocks.borrowed) {
      kept.push(block);
      block.isKept = true;
    }
    return blocks.residents.length === 0 || blocks.leaveRoom(WORKING_BYTES);
  }

  /** Frees blocks that were kept, and any that a call left borrowed. */
  forget(kept: readonly Block[]): void {
    this.#begin();
    for (const block of kept) block.isKept = false;
    this.#blocks.dropBorrowed();
    this.#isBusy = false;
  }

  /** The core's `malloc`. */
  borrow(bytes: number): number {
    return this.#blocks.add(bytes)?.address ?? 0;
  }

  /** The core's `free`. */
  giveBack(address: number): void {
    this.#blocks.remove(address);
  }

  #grow(end: number): boolean {
    if (!this.#glue.growTo(end)) return false;
    this.#outgrown.add(this.#views.buffer);
    this.#views = new Views(this.#glue.wasmMemory.buffer);
    return true;
  }

  #begin(): void {
    this.#recover();
    this.#isBusy = true;
  }

  #recover(): void {
    if (!this.#isBusy) return;
    this.#glue.crew?.settle();
    this.#glue.stackRestore(this.#stackTop);
    this.#blocks.dropBorrowed();
    this.#isBusy = false;
  }
}
