// V8 copies to and from shared memory by words if the two addresses are equal modulo 8, and else by
// bytes, which is several times slower again. So such a copy goes through plain memory, and is
// shifted there. Node has a way around both.

/** Fits a first-level cache. */
const PIECE_BYTES = 24 << 10;
const WORD_BYTES = 8;
/** From this many bytes, `memcpy` repays a call into Node: Node 20, Zen 5. */
const LONG_COPY = 4096;

let relay: Uint8Array | undefined;
let fillWith: Buffer['fill'] | false | undefined;

/** Node's `Buffer#fill` is a `memcpy` when it is given bytes. Its imitations may be loops. */
function findNativeFill(): Buffer['fill'] | false {
  const { process, Buffer } = globalThis as Partial<typeof globalThis>;
  const isNode = process?.versions?.node && !process.versions.deno && !process.versions.bun;
  return isNode && Buffer ? (Buffer.prototype as Buffer).fill : false;
}

/** Copies between arrays of one length that do not overlap, either of which may be shared. */
export function copyShared(target: Uint8Array, source: Uint8Array): void {
  fillWith ??= findNativeFill();
  if (fillWith && source.length >= LONG_COPY) {
    Reflect.apply(fillWith, target, [source]);
    return;
  }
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
