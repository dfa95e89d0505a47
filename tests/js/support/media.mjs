// Files as users open them.
import { PNG } from 'pngjs';

/** A grey PNG from rows of levels. */
export function greyPng(rows) {
  const grey = { width: rows[0].length, height: rows.length, data: Buffer.from(rows.flat()) };
  return PNG.sync.write(grey, { colorType: 0, inputColorType: 0, inputHasAlpha: false });
}

/** A WAV file at 44.1 kHz, from an interleaved `Int16Array`. */
export function wav(samples, channels = 1) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    Buffer.from('RIFF'),
    words(36 + samples.byteLength),
    Buffer.from('WAVEfmt '),
    words(16, (channels << 16) + 1, 44100, 88200 * channels, (16 << 16) + 2 * channels),
    Buffer.from('data'),
    words(samples.byteLength),
    Buffer.from(samples.buffer),
  ]);
}
