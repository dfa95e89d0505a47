// V8 copies to and from shared memory by words if the two addresses are equal modulo 8, and else by
// bytes, ten times as slowly. So such a copy goes through plain memory, and is shifted there.

/** Fits a first-level cache. */
const PIECE_BYTES = 24 << 10;
const WORD_BYTES = 8;

let relay: Uint8Array | undefined;

/** Copies between arrays of one length, either of which may be shared. */
export function copyShared(target: Uint8Array, source: Uint8Array): void {
  const from = source.byteOffset % WORD_BYTES;
  const to = target.byteOffset % WORD_BYTES;
  if (from === to) return target.set(source);
  relay ??= new Uint8Array(PIECE_BYTES + WORD_BYTES);
  for (let done = 0; done < source.length; done += PIECE_BYTES) {
    const piece = source.subarray(done, done + PIECE_BYTES);
    relay.set(piece, from);
    relay.copyWithin(to, from, from + piece.length);
    target.set(relay.subarray(to, to + piece.length), done);
  }
}
