// Copies between a plain array and the core's staging area, bit for bit.
import { copyShared } from './copy.js';
import type { Elements } from './elements.js';
import type { Views } from './heap.js';
import { isShared, type Operand } from './operand.js';

/** From this many bytes, `set` repays the view that it needs of each row: Node 20, Zen 5. */
const LONG_ROW = 160;

/** Copies `count` pieces of `width` bytes. `DataView` keeps the loops to one class of array. */
function copyPieces(
  source: DataView,
  from: number,
  sourcePitch: number,
  target: DataView,
  to: number,
  targetPitch: number,
  count: number,
  width: number,
): void {
  if (width === 1) {
    for (; count > 0; count--, from += sourcePitch, to += targetPitch) {
      target.setUint8(to, source.getUint8(from));
    }
  } else if (width === 4) {
    for (; count > 0; count--, from += sourcePitch, to += targetPitch) {
      target.setInt32(to, source.getInt32(from, true), true);
    }
  } else if (width < 4) {
    for (; count > 0; count--, from += sourcePitch, to += targetPitch) {
      target.setUint16(to, source.getUint16(from, true), true);
      if (width === 3) target.setUint8(to + 2, source.getUint8(from + 2));
    }
  } else {
    // The last word overlaps the one before it.
    const last = width - 4;
    for (; count > 0; count--, from += sourcePitch, to += targetPitch) {
      for (let i = 0; i < last; i += 4) {
        target.setInt32(to + i, source.getInt32(from + i, true), true);
      }
      target.setInt32(to + last, source.getInt32(from + last, true), true);
    }
  }
}

/** Makes views of runs of bytes in a buffer. A prepared call keeps them, for it asks for the same. */
export class Spans {
  readonly #buffer: ArrayBufferLike;
  /** By length, and then by start. */
  readonly #kept: Map<number, Map<number, Uint8Array>> | undefined;

  constructor(buffer: ArrayBufferLike, keeps: boolean) {
    this.#buffer = buffer;
    this.#kept = keeps ? new Map() : undefined;
  }

  at(start: number, length: number): Uint8Array {
    if (!this.#kept) return new Uint8Array(this.#buffer, start, length);
    let spans = this.#kept.get(length);
    if (!spans) this.#kept.set(length, (spans = new Map<number, Uint8Array>()));
    let span = spans.get(start);
    if (!span) spans.set(start, (span = new Uint8Array(this.#buffer, start, length)));
    return span;
  }
}

/** The way between an array and the staging area. */
export class Passage {
  readonly isShared: boolean;
  /** Where the array starts in its buffer. */
  readonly #start: number;
  /** The tensor's first element, and the size of one. */
  readonly #offset: number;
  readonly #size: number;
  readonly #spans: Spans;
  readonly #unaligned: DataView;
  /** The whole array, unless it has more bytes than some engines can count. */
  readonly #bytes: Uint8Array | undefined;

  /** `array` holds the operand's elements. With the spans of the `staging` area, it keeps its own. */
  constructor(
    { offset, kind }: Operand,
    array: Elements,
    readonly staging?: Spans,
  ) {
    const { buffer, byteOffset, byteLength } = array;
    this.isShared = isShared(buffer);
    this.#start = byteOffset;
    this.#offset = offset;
    this.#size = kind.size;
    this.#spans = new Spans(buffer, !!staging);
    this.#unaligned = new DataView(buffer);
    this.#bytes = byteLength < 2 ** 31 ? new Uint8Array(buffer, byteOffset, byteLength) : undefined;
  }

  /** Carries out the core's `Transfer` at an address. */
  transfer(views: Views, address: number, inward: boolean): void {
    const { words } = views;
    const at = address >> 2;
    const start = this.#start + (this.#offset + words[at]) * this.#size;
    const rowBytes = words[at + 1] * this.#size;
    const rows = words[at + 2];
    const pitch = words[at + 3] * this.#size;
    const staged = words[at + 4];
    const step = words[at + 5];

    if (rowBytes >= LONG_ROW) {
      for (let row = 0; row < rows; row++) {
        this.#copyRow(views, start + row * pitch, staged + row * step, rowBytes, inward);
      }
    } else if (inward) {
      copyPieces(this.#unaligned, start, pitch, views.unaligned, staged, step, rows, rowBytes);
    } else {
      copyPieces(views.unaligned, staged, step, this.#unaligned, start, pitch, rows, rowBytes);
    }
  }

  #copyRow(views: Views, start: number, staged: number, bytes: number, inward: boolean): void {
    // Between plain arrays of one class, `set` is a `memmove`.
    if (inward && !views.isShared) return views.bytes.set(this.#spans.at(start, bytes), staged);
    const here = this.staging?.at(staged, bytes) ?? new Uint8Array(views.buffer, staged, bytes);
    if (this.#bytes && !views.isShared) return this.#bytes.set(here, start - this.#start);
    const there = this.#spans.at(start, bytes);
    copyShared(inward ? here : there, inward ? there : here);
  }
}
