import type { Block } from './blocks.js';
import { elementCount } from './checks.js';
import type { Elements, Kind } from './elements.js';
import { className } from './errors.js';
import type { Heap } from './heap.js';

export const disposed = (name: string) =>
  new TypeError(`${name} is disposed; it must be a live tensor`);

/** The first test is quick, and the second knows other realms. */
export const isShared = (buffer: ArrayBufferLike) =>
  !(buffer instanceof ArrayBuffer) && className(buffer) !== 'ArrayBuffer';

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
  /** Whether a prepared call has settled its address, so that it may not pass through a room. */
  isPlaced = false;
  /** The user's argument. */
  given: unknown = undefined;
  /** The user's array, if that is of bytes which `data` reads as another type. */
  bytes: Elements | undefined = undefined;
  /** If `data` is the copy of a plain array, this brings it up to date. */
  copyList: (() => void) | undefined = undefined;
  #buffer: ArrayBufferLike | undefined = undefined;
  #isShared: boolean | undefined = undefined;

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
    return (this.#isShared ??= isShared(this.buffer));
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
    } else {
      this.address = this.addressOf(data, heap);
    }
  }

  /** Where an array given for it starts in this instance's memory, or 0 if it is elsewhere. */
  addressOf(data: Elements, heap: Heap): number {
    if (!heap.contains(data) || this.length === 0) return 0;
    if (heap.isLive(data)) return data.byteOffset;
    throw new TypeError(`${this.name} is a view of a disposed tensor; it must be of a live one`);
  }

  /** The same tensor in another array, which is located. */
  over(data: Elements, address: number): Operand {
    const { strides, offset, isBare, length } = this;
    const other = new Operand(this.name, this.kind, data, this.shape);
    return Object.assign(other, { strides, offset, isBare, length, address, isPlaced: true });
  }

  static checkAttached(data: Elements, name: string): void {
    if (data.length === 0 && isDetached(data)) {
      throw new TypeError(
        `${name} has a detached buffer; if it is a resident tensor's view, read .data afresh`,
      );
    }
  }
}
