import type { Block } from './blocks.js';
import { elementCount } from './checks.js';
import type { Elements, Kind } from './elements.js';
import { className } from './errors.js';
import type { Heap } from './heap.js';

export const disposed = (name: string) =>
  new TypeError(`${name} is disposed; it must be a live tensor`);

function isDetached(data: Elements): boolean {
  try {
    data.keys();
    return false;
  } catch {
    return true;
  }
}

/** A tensor among a call's arguments, read out of whatever form the user gave it in. */
export class Operand {
  /** Absent if it is dense and row-major. An axis of size 1 has a stride of 0. */
  strides: readonly number[] | undefined = undefined;
  /** Of its first element. */
  offset = 0;
  /** Whether it came without a shape. */
  isBare = false;
  /** Whether its last axis is known to hold channels. */
  isImage = false;
  /** The resident tensor's, if it came as one or as a view of one. */
  block: Block | undefined = undefined;
  /** Once located: where `data` starts in this instance's memory, or 0 if it is elsewhere. */
  address = 0;
  /** That of `data`, when it was read. */
  readonly length: number;
  #buffer: ArrayBufferLike | undefined = undefined;

  /** `name` starts its messages. */
  constructor(
    readonly name: string,
    readonly kind: Kind,
    readonly data: Elements,
    public shape: readonly number[],
  ) {
    this.length = data.length;
  }

  /** That of `data`, whose own getter is slow. */
  get buffer(): ArrayBufferLike {
    return (this.#buffer ??= this.data.buffer);
  }

  /** Whether other threads can see its buffer. */
  get isShared(): boolean {
    // The first test is quick, and the second knows other realms.
    return !(this.buffer instanceof ArrayBuffer) && className(this.buffer) !== 'ArrayBuffer';
  }

  /** Whether its elements are just those of `data`, in order. */
  get isWhole(): boolean {
    return !this.strides && elementCount(this.shape) === this.length;
  }

  /** Checks that it is still there. Any getter may have removed it, so this comes after them all. */
  locate(heap: Heap): void {
    const { block, data, name } = this;
    if (block) {
      if (!block.isResident) throw disposed(name);
      this.address = block.address;
    } else if (data.length !== this.length) {
      throw new TypeError(`${name} was detached or resized while the arguments were read`);
    } else if (heap.contains(data) && this.length > 0) {
      if (!heap.isLive(data)) {
        throw new TypeError(`${name} is a view of a disposed tensor; it must be of a live one`);
      }
      this.address = data.byteOffset;
    }
  }

  static checkAttached(data: Elements, name: string): void {
    if (data.length === 0 && isDetached(data)) {
      throw new TypeError(
        `${name} has a detached buffer; if it is a resident tensor's view, read .data afresh`,
      );
    }
  }
}
