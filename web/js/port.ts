// How a prepared call reaches one of its tensors, run after run, without making garbage.
import type { Block } from './blocks.js';
import type { Elements, ElementsClass } from './elements.js';
import { show } from './errors.js';
import type { TensorReader } from './forms.js';
import type { Frame, Slot } from './frame.js';
import type { Heap } from './heap.js';
import { disposed, Operand } from './operand.js';
import { Passage, Spans } from './transfer.js';

/** Up to this size an array is copied whole, and stays in a second-level cache. */
const MOST_MIRRORED_BYTES = 256 << 10;
/** A copy to shared memory is fast only if its two ends are equal modulo this. */
const WORD_BYTES = 8;

export const enum Use {
  read,
  written,
  /** Written in part. */
  changed,
}

/**
 * A tensor in the Wasm memory is used where it lies. A small array has a mirror there. The core
 * stages a large one chunk by chunk.
 */
export class Port {
  /** The user's own, or the copy of a plain array. */
  readonly array: Elements;
  readonly #operand: Operand;
  readonly #heap: Heap;
  readonly #slot: Slot;
  readonly #use: Use;
  readonly #Class: ElementsClass;
  readonly #tag: string;
  readonly #length: number;
  readonly #block: Block | undefined;
  #address = 0;
  #mirror: Elements | undefined = undefined;
  #staging: Spans | undefined = undefined;
  readonly #passages = new WeakMap<Elements, Passage>();

  /** The operand must be located. A port that `isForOthers` takes any array like the operand's. */
  constructor(operand: Operand, reader: TensorReader, slot: Slot, use: Use, isForOthers = false) {
    const { Class, size } = reader.types.of(operand.bytes ?? operand.data)!;
    this.array = operand.bytes ?? operand.data;
    this.#operand = operand;
    this.#heap = reader.heap;
    this.#slot = slot;
    this.#use = use;
    this.#Class = Class;
    this.#tag = this.array[Symbol.toStringTag];
    this.#length = (operand.length * operand.kind.size) / size;
    if (operand.address && !isForOthers) {
      this.#address = operand.address;
      this.#block = reader.heap.blockAt(operand.address);
    }
  }

  get isResident(): boolean {
    return this.#block !== undefined;
  }

  /** Gives the operand as the plan is to see it. A mirror is borrowed from the heap. */
  place(): Operand {
    const { data, kind, length, isWhole } = this.#operand;
    const bytes = length * kind.size;
    const isCopied = this.#use === Use.read || (this.#use === Use.written && isWhole);
    if (!this.#address && isCopied && bytes <= MOST_MIRRORED_BYTES) {
      const start = this.#heap.borrow(bytes + WORD_BYTES);
      if (!start) throw new RangeError(`${this.#operand.name}: out of memory for its copy`);
      this.#address = start + (data.byteOffset % WORD_BYTES);
    }
    return this.#operand.over(data, this.#address);
  }

  /** Is called before the first run, and whenever the memory has grown. */
  renewViews(): void {
    if (this.#block) return;
    if (!this.#address) this.#staging = new Spans(this.#heap.views.buffer, true);
    else this.#mirror = this.#heap.view(this.#Class, this.#address, this.#length);
  }

  /** Throws unless the tensor is still there. */
  check(): void {
    if (this.#block) {
      if (!this.#block.isResident) throw disposed(this.#operand.name);
    } else if (this.array.length !== this.#length) {
      const { name } = this.#operand;
      Operand.checkAttached(this.array, name);
      const change = `from ${this.#length} elements to ${this.array.length}`;
      throw new TypeError(`${name} was resized ${change}; prepare the call again`);
    }
  }

  /** Throws unless `data` can take the place of the array. */
  checkOther(data: unknown): asserts data is Elements {
    const array = data as Elements;
    const isOfClass = ArrayBuffer.isView(data) && array[Symbol.toStringTag] === this.#tag;
    if (isOfClass && array.length === this.#length) return;
    const { name } = this.#operand;
    if (isOfClass) Operand.checkAttached(array, name);
    throw new (isOfClass ? RangeError : TypeError)(
      `${name} was prepared as ${show(this.array)} of ${this.#length} elements, so a run needs ` +
        `the same, got ${isOfClass ? `${array.length} elements` : show(data)}`,
    );
  }

  /** Comes just before the run. */
  open(frame: Frame, array: Elements): void {
    if (this.#staging) frame.attach(this.#slot, this.#passageTo(array, this.#staging));
    else if (this.#use === Use.read && this.#length > 0) this.#mirror?.set(array);
  }

  /** Delivers a result. */
  close(): void {
    if (this.#mirror && this.#length > 0) this.array.set(this.#mirror);
  }

  #passageTo(array: Elements, staging: Spans): Passage {
    let passage = this.#passages.get(array);
    if (passage?.staging !== staging) {
      this.#passages.set(array, (passage = new Passage(this.#operand, array, staging)));
    }
    return passage;
  }
}
