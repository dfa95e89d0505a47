import type { Block } from './blocks.js';
import * as check from './checks.js';
import { type Elements, type Kind, typeName, type Types } from './elements.js';
import { show } from './errors.js';
import type { Heap } from './heap.js';
import { disposed, Operand } from './operand.js';

// Where the symbol is missing, compilers of `using` fall back on the registered one.
export const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ??
  Symbol.for('Symbol.dispose')) as never;

/** The member by which a view names its resident tensor. */
export const OWNER = Symbol('owner');

export class ResidentTensor {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly #heap: Heap;
  readonly #kind: Kind;
  /** The same as `shape`, since loops over a frozen array are slow. */
  readonly #sizes: readonly number[];
  readonly #block: Block;
  #view: Elements | undefined;

  constructor(heap: Heap, types: Types, dtype: unknown, shape: unknown) {
    const names = types.namesWhere(() => true);
    const stated = typeof dtype === 'string' ? typeName(dtype) : dtype;
    this.dtype = check.word(names, stated, 'alloc: dtype');
    this.#sizes = check.shape(shape, 'alloc: shape');
    this.shape = Object.freeze([...this.#sizes]);
    this.#heap = heap;
    this.#kind = types.named(this.dtype);
    const bytes = check.elementCount(this.#sizes) * this.#kind.size;
    const block = heap.allocate(bytes);
    if (!block) {
      throw new RangeError(
        `alloc: out of memory: ${this.dtype} of shape ${show(this.shape)} needs ${bytes} bytes, ` +
          'and an instance has 2 GiB at most, less 32 MiB of working memory',
      );
    }
    this.#block = block;
    Object.freeze(this);
  }

  get data(): Elements {
    const { isResident, address, bytes } = this.#block;
    if (!isResident) throw new TypeError('data: this resident tensor is disposed');
    if (!this.#view?.length) {
      this.#view = this.#heap.view(this.#kind.Class, address, bytes / this.#kind.size);
    }
    return this.#view;
  }

  dispose(): void {
    if (this.#block.isResident) this.#heap.release(this.#block);
  }

  [DISPOSE](): void {
    this.dispose();
  }

  /** Returns nothing if `value` is not a resident tensor. */
  static operand(value: object, heap: Heap, name: string): Operand | undefined {
    if (!(#heap in value)) return undefined;
    if (!value.#block.isResident) throw disposed(name);
    if (value.#heap !== heap) {
      throw new TypeError(`${name} belongs to another instance; pass its { data, shape, dtype }`);
    }
    const operand = new Operand(name, value.#kind, value.data, value.#sizes);
    operand.block = value.#block;
    return operand;
  }
}
