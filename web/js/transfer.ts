// Copies between a plain array and the core's staging area, bit for bit.
import { copyShared } from './copy.js';
import type { Views } from './heap.js';
import type { Operand } from './operand.js';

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

/** Carries out the core's `Transfer` at an address. */
export function transfer(operand: Operand, views: Views, address: number, inward: boolean): void {
  const { words } = views;
  const { data, kind } = operand;
  const { Class, size } = kind;
  const at = address >> 2;
  const first = operand.offset + words[at];
  const length = words[at + 1];
  const rows = words[at + 2];
  const stride = words[at + 3];
  const staging = words[at + 4];
  const stagedStep = words[at + 5];

  const { buffer } = operand;
  const rowBytes = length * size;
  const start = data.byteOffset + first * size;
  const pitch = stride * size;
  if (rowBytes >= LONG_ROW || rows === 1) {
    // Between arrays of one class, `set` is a `memmove`.
    for (let row = 0; row < rows; row++) {
      const staged = staging + row * stagedStep;
      if (views.isShared && rowBytes >= LONG_ROW) {
        const here = new Uint8Array(views.buffer, staged, rowBytes);
        const there = new Uint8Array(buffer, start + row * pitch, rowBytes);
        copyShared(inward ? here : there, inward ? there : here);
      } else if (inward)
        views.bytes.set(new Uint8Array(buffer, start + row * pitch, rowBytes), staged);
      else data.set(new Class(views.buffer, staged, length), first + row * stride);
    }
    return;
  }

  const plain = new DataView(buffer);
  const heap = views.unaligned;
  if (inward) copyPieces(plain, start, pitch, heap, staging, stagedStep, rows, rowBytes);
  else copyPieces(heap, staging, stagedStep, plain, start, pitch, rows, rowBytes);
}
