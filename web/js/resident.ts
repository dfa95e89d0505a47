import * as check from './checks.js';
import { classOf, type Elements, type ElementsClass, VALUE_TYPES } from './elements.js';
import { show } from './errors.js';
import type { Heap, Operand } from './heap.js';

// Where the symbol is missing, compilers of `using` fall back on the registered one.
const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ?? Symbol.for('Symbol.dispose')) as never;

export class ResidentTensor {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly #heap: Heap;
  readonly #Class: ElementsClass;
  /** The same as `shape`, since loops over a frozen array are slow. */
  readonly #sizes: readonly number[];
  /** 0 once disposed. */
  #address: number;
  #view: Elements | undefined;

  constructor(heap: Heap, dtype: unknown, shape: unknown) {
    this.dtype = check.word(VALUE_TYPES, dtype, 'alloc: dtype');
    this.#sizes = check.shape(shape, 'alloc: shape');
    this.shape = Object.freeze([...this.#sizes]);
    this.#heap = heap;
    this.#Class = classOf(this.dtype);
    const bytes = check.elementCount(this.#sizes) * this.#Class.BYTES_PER_ELEMENT;
    this.#address = heap.allocate(bytes);
    if (!this.#address) {
      throw new RangeError(
        `alloc: out of memory: ${this.dtype} of shape ${show(this.shape)} needs ${bytes} bytes, ` +
          'and an instance has 2 GiB at most',
      );
    }
    Object.freeze(this);
  }

  get data(): Elements {
    if (!this.#address) throw new TypeError('data: this resident tensor is disposed');
    if (!this.#view?.length) {
      this.#view = this.#heap.view(this.#Class, this.#address, check.elementCount(this.#sizes));
    }
    return this.#view;
  }

  dispose(): void {
    if (this.#address) this.#heap.release(this.#address);
    this.#address = 0;
  }

  [DISPOSE](): void {
    this.dispose();
  }

  /** Returns nothing if `value` is not a resident tensor. */
  static operand(value: object, heap: Heap, name: string): Operand | undefined {
    if (!(#heap in value)) return undefined;
    if (!value.#address) throw new TypeError(`${name} is disposed; it must be a live tensor`);
    if (value.#heap !== heap) {
      throw new TypeError(`${name} belongs to another instance; pass its { data, shape, dtype }`);
    }
    const { dtype, data } = value;
    return { dtype, Class: value.#Class, data, shape: value.#sizes, address: value.#address };
  }
}
