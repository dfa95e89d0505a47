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

/** A WAV file, from an interleaved `Int16Array` or `Float32Array`. */
export function wav(samples, { channels = 1, rate = 44100 } = {}) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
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
