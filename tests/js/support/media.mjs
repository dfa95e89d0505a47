// Files as users open them.
import { PNG } from 'pngjs';

/** A grey PNG from rows of levels. */
export function greyPng(rows) {
  const grey = { width: rows[0].length, height: rows.length, data: Buffer.from(rows.flat()) };
  return PNG.sync.write(grey, { colorType: 0, inputColorType: 0, inputHasAlpha: false });
}

/** A PNG from rows of `[red, green, blue, alpha]`. */
export const rgbaPng = (rows) =>
  PNG.sync.write({ width: rows[0].length, height: rows.length, data: Buffer.from(rows.flat(2)) });

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** A WAV file, from an interleaved `Int16Array` or `Float32Array`. */
export function wav(samples, { channels = 1, rate = 44100 } = {}) {
  const format = samples instanceof Float32Array ? 3 : 1;
  const [bits, frame] = [8 * samples.BYTES_PER_ELEMENT, channels * samples.BYTES_PER_ELEMENT];
  return Buffer.concat([
    Buffer.from('RIFF'),
    words(36 + samples.byteLength),
    Buffer.from('WAVEfmt '),
    words(16, (channels << 16) + format, rate, rate * frame, (bits << 16) + frame),
    Buffer.from('data'),
    words(samples.byteLength),
    Buffer.from(samples.buffer),
  ]);
}

/** The same in RF64, which has its sizes in a chunk of their own. */
export function rf64(samples, options) {
  return Buffer.concat([
    Buffer.from('RF64'),
    words(-1),
    Buffer.from('WAVEds64'),
    words(28, 72 + samples.byteLength, 0, samples.byteLength, 0, 0, 0, 0),
    wav(samples, options).subarray(12, 40),
    words(-1),
    Buffer.from(samples.buffer),
  ]);
}
