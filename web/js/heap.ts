// The only code that touches the Wasm memory: the views on it, the blocks that resident tensors
// hold, and the functions that web/bindings/call.cpp imports.
import { elementCount } from './checks.js';
import { CORE_TYPES, type Elements, type ElementsClass } from './elements.js';
import type { Glue } from './glue.js';

/** A tensor, as the bindings take it. */
export interface Operand {
  readonly dtype: string;
  readonly Class: ElementsClass;
  /** A result has neither of these two until the core has worked out its shape. */
  data: Elements | undefined;
  shape: readonly number[] | undefined;
  /** Where the elements are, if in this instance's memory; else 0. */
  readonly address: number;
}

/** The operands and checked options of a call, to which the bindings add their answers. */
export interface Call {
  [key: string]: unknown;
  typeError?: string;
  rangeError?: string;
}

// What `Call::read` expects for an argument that is not a list.
const ABSENT = -1;
const SCALAR = -2;

/** Below this many bytes, a loop copies a row sooner than `set` can make a view of it. */
const SHORT_ROW = 32;

/** Up to this many bytes, planning a reduction takes longer than doing it. */
const SMALL_ARRAY = 32768;

export class Heap {
  /** The size in bytes of each block, by its address. */
  readonly #blocks = new Map<number, number>();
  /** The text of the bindings' string literals, by their address. */
  readonly #keys = new Map<number, string>();
  readonly glue: Glue;
  /** Room for a maximum, followed by a small array. */
  readonly #small: number;
  #buffer!: ArrayBuffer;
  #bytes = new Uint8Array();
  #words!: Uint32Array;
  #doubles!: Float64Array;

  constructor(start: (heap: Heap) => Glue) {
    this.glue = start(this);
    this.#small = this.glue.allocate(4 + SMALL_ARRAY);
  }

  get buffer(): ArrayBuffer {
    this.#refresh();
    return this.#buffer;
  }

  get blockCount(): number {
    return this.#blocks.size;
  }

  /** Returns the address of a block of zeros, or 0 if there is no room. */
  allocate(bytes: number): number {
    const address = bytes < 2 ** 31 ? this.glue.allocate(bytes) : 0;
    if (address) {
      this.#blocks.set(address, bytes);
      this.#refresh();
      this.#bytes.fill(0, address, address + bytes);
    }
    return address;
  }

  release(address: number): void {
    this.#blocks.delete(address);
    this.glue.release(address);
  }

  /** Whether a view on this memory lies within one live block. */
  holds({ byteOffset, byteLength }: Elements): boolean {
    for (const [address, bytes] of this.#blocks) {
      if (address <= byteOffset && byteOffset + byteLength <= address + bytes) return true;
    }
    return false;
  }

  view(Class: ElementsClass, address: number, length: number): Elements {
    return new Class(this.buffer, address, length);
  }

  /** Gives an array that starts with the maximum, or nothing if the input needs the operator. */
  smallMax({ data, dtype, Class }: Operand): Elements | undefined {
    const type = CORE_TYPES.indexOf(dtype);
    const { length } = data!;
    const size = Class.BYTES_PER_ELEMENT;
    if (type > CORE_TYPES.indexOf('uint8') || length === 0 || length * size > SMALL_ARRAY) {
      return undefined;
    }
    const staged = this.view(Class, this.#small, 1 + length);
    staged.set(data!, 1);
    this.glue.rmax(type, length, this.#small + size, this.#small);
    return staged;
  }

  // The imports. None may throw, or it would unwind the core past its calls to `free`.

  readNumbers(call: Call, key: number, address: number, capacity: number): number {
    const value = this.#argument(call, key) as number | boolean | ArrayLike<number> | undefined;
    if (value === undefined) return ABSENT;
    const at = address >> 3;
    if (typeof value !== 'object') {
      if (capacity > 0) this.#doubles[at] = Number(value);
      return SCALAR;
    }
    for (let i = 0; i < value.length && i < capacity; i++) this.#doubles[at + i] = value[i];
    return value.length;
  }

  /** Fills a `Description`. */
  describe(call: Call, key: number, description: number): boolean {
    const operand = this.#argument(call, key) as Operand | undefined;
    if (!operand) return false;
    const shape = operand.shape!;
    const words = this.#words;
    let at = description >> 2;
    words[at++] = CORE_TYPES.indexOf(operand.dtype);
    words[at++] = operand.address;
    words[at++] = shape.length;
    for (let i = 0; i < shape.length; i++) words[at++] = shape[i];
    return true;
  }

  create(call: Call, key: number, sizes: number, rank: number): boolean {
    const operand = this.#argument(call, key) as Operand;
    if (operand.data) return true;
    const shape: number[] = [];
    // Sizes are 64-bit integers whose upper half is zero.
    for (let i = 0; i < rank; i++) shape.push(this.#words[(sizes >> 2) + 2 * i]);
    try {
      operand.data = new operand.Class(elementCount(shape));
      operand.shape = shape;
      return true;
    } catch {
      call.rangeError = `create: out of memory for a result of shape [${shape.join(', ')}]`;
      return false;
    }
  }

  copyIn(call: Call, key: number, transfer: number): void {
    this.#copy(call, key, transfer, true);
  }

  copyOut(call: Call, key: number, transfer: number): void {
    this.#copy(call, key, transfer, false);
  }

  writeText(call: Call, key: number, text: number): void {
    this.#refresh();
    call[this.#text(key)] = this.#text(text);
  }

  /** Carries out a `Transfer`. Between arrays of one class, `set` is a `memmove`. */
  #copy(call: Call, key: number, transfer: number, inward: boolean): void {
    const operand = this.#argument(call, key) as Operand;
    const { Class } = operand;
    const data = operand.data!;
    const at = transfer >> 2;
    const offset = this.#words[at];
    let length = this.#words[at + 1];
    let rows = this.#words[at + 2];
    const stride = this.#words[at + 3];
    const staging = this.#words[at + 4];
    if (stride === length) {
      length *= rows;
      rows = 1;
    }
    const size = Class.BYTES_PER_ELEMENT;
    const rowBytes = length * size;
    try {
      if (rows === 1 && length === data.length) {
        // A small array has no buffer until someone asks for it, and making one takes longer than
        // the rest of a small call.
        const staged = new Class(this.#buffer, staging, length);
        if (inward) staged.set(data);
        else data.set(staged);
        return;
      }
      const { buffer } = data;
      const bytes = this.#bytes;
      const first = data.byteOffset + offset * size;
      const step = stride * size;
      const span = (rows - 1) * step + rowBytes;
      if (rowBytes < SHORT_ROW && span < 2 ** 31) {
        const plain = new Uint8Array(buffer, first, span);
        if (inward) copyRows(plain, 0, step, bytes, staging, rowBytes, rows, rowBytes);
        else copyRows(bytes, staging, rowBytes, plain, 0, step, rows, rowBytes);
        return;
      }
      for (let row = 0; row < rows; row++) {
        const plain = new Uint8Array(buffer, first + row * step, rowBytes);
        const staged = staging + row * rowBytes;
        if (inward) bytes.set(plain, staged);
        else plain.set(new Uint8Array(this.#buffer, staged, rowBytes));
      }
    } catch {
      // A getter of one argument can detach or shrink another after that has been checked.
      call.typeError = 'copy: an array was detached or resized during the call';
    }
  }

  #argument(call: Call, key: number): unknown {
    this.#refresh();
    let name = this.#keys.get(key);
    if (name === undefined) this.#keys.set(key, (name = this.#text(key)));
    return call[name];
  }

  /** The core speaks ASCII, and worklets have no `TextDecoder`. */
  #text(address: number): string {
    return String.fromCharCode(...this.#bytes.subarray(address, this.#bytes.indexOf(0, address)));
  }

  /** Growth of the memory empties the views on it. */
  #refresh(): void {
    if (this.#bytes.length > 0) return;
    this.#buffer = this.glue.wasmMemory.buffer;
    this.#bytes = new Uint8Array(this.#buffer);
    this.#words = new Uint32Array(this.#buffer);
    this.#doubles = new Float64Array(this.#buffer);
  }
}

function copyRows(
  source: Uint8Array,
  from: number,
  sourceStep: number,
  target: Uint8Array,
  to: number,
  targetStep: number,
  rows: number,
  bytes: number,
): void {
  for (let row = 0; row < rows; row++, from += sourceStep, to += targetStep) {
    for (let i = 0; i < bytes; i++) target[to + i] = source[from + i];
  }
}
